import type { PageId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { Store } from '../store/store.js';

export type Retention = Pick<Settings, 'keepVersions' | 'keepFor'>;

/** Drops the history that is past its limits, of one page or of all. A latest version always stays. */
export function applyRetention(store: Store, { keepVersions, keepFor }: Retention, page?: PageId): void {
  if (keepVersions !== undefined) store.versions.keepLatest(keepVersions, page);
  if (keepFor === undefined) return;
  store.versions.dropReplacedBefore(Date.now() - keepFor, page);
  store.changes.dropBefore(Date.now() - keepFor, page);
}

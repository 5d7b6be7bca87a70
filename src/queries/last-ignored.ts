import { IGNORE_REASONS, type IgnoredDifference } from '../model/change.js';
import { isoTime } from '../model/page.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';

/** What the latest visit that ignored anything on a page did ignore. */
export interface LastIgnored {
  readonly at: string;
  /** A sample. `meaning` puts the reason into words. */
  readonly differences: readonly (IgnoredDifference & { readonly meaning: string })[];
}

export function lastIgnoredOn(store: Tables<'snapshots'>, page: PageRow): LastIgnored | null {
  const last = page.version > 0 ? store.snapshots.noise(page.id).lastIgnored : undefined;
  if (!last) return null;
  const differences = last.differences.map((one) => ({ ...one, meaning: IGNORE_REASONS[one.reason] }));
  return { at: isoTime(last.at), differences };
}

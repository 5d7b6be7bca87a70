import { diffContents } from '../content/compare/diff.js';
import { extract } from '../content/extract.js';
import { capturedLike } from '../content/like-captured.js';
import type { Content } from '../model/block.js';
import type { Diff } from '../model/change.js';
import { NO_RULES, type Selectors } from '../model/rules.js';
import type { Snapshot } from '../model/snapshot.js';
import { trimTemplate } from '../reading/site-template.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { Version } from '../store/versions.js';

type DiffTables = Tables<'snapshots' | 'templates' | 'versions'>;

/** What differs between any two versions. Today's rules play no part in it, so it stays as it is. */
export function diffBetween(store: DiffTables, page: PageRow, from: Version, to: Version): Diff {
  if (from.extractor === to.extractor) return diffContents(from.content, to.content);
  const snapshots = new Map<number, Snapshot>();
  for (const [number, read] of store.snapshots.history(page.id, page.version)) {
    if (number === from.number || number === to.number) snapshots.set(number, read());
    if (snapshots.size === 2) break;
  }
  const [before, after] = [snapshots.get(from.number), snapshots.get(to.number)];
  if (!before || !after) return diffContents(from.content, to.content);
  const later = from.number > to.number ? from : to;
  const selectors = store.versions.selectors(page.id, later.number) ?? NO_RULES;
  return diffContents(...readAlike(store, page, [before, after], selectors, later.content));
}

/** Reads two snapshots of a page under the same selectors and template, and without what only one capture could see. */
export function readAlike(
  store: Tables<'templates'>,
  { hostId }: PageRow,
  [one, other]: readonly [Snapshot, Snapshot],
  selectors: Selectors,
  templateHolder: Content | undefined,
): [Content, Content] {
  const read = (snapshot: Snapshot): Content =>
    trimTemplate(store, hostId, extract(snapshot, selectors), templateHolder);
  return [read(capturedLike(other, one)), read(capturedLike(one, other))];
}

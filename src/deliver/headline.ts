import type { Diff } from '../model/change.js';
import { clipped } from '../model/clipped.js';
import type { ChangeKind } from '../model/page.js';

interface Told {
  readonly kind: ChangeKind;
  readonly url: string;
  readonly title: string | null;
  readonly diff: Diff | null;
}

const OPENINGS = { added: 'New page', removed: 'Page removed', restored: 'Page is back', changed: 'Page changed' };
const LONGEST_TITLE = 120;

/** A change in one plain sentence, without diff marks. */
export function changeHeadline({ kind, url, title, diff }: Told): string {
  if (kind === 'changed' && diff) return diff.headline;
  return `${OPENINGS[kind]}: ${clipped(title || url, LONGEST_TITLE)}${diff ? `; ${diff.headline}` : ''}`;
}

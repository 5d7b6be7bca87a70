import type { Diff } from '../model/change.js';
import { clipped } from '../model/clipped.js';
import type { ChangeKind } from '../model/page.js';
import { percentDecoded } from '../model/url.js';

interface Told {
  readonly kind: ChangeKind;
  readonly url: string;
  readonly title: string | null;
  readonly diff: Diff | null;
  readonly movedFrom?: string | null;
  readonly movedTo?: string | null;
  readonly movedAndEdited?: boolean;
}

const OPENINGS = { added: 'New page', removed: 'Page removed', restored: 'Page is back', changed: 'Page changed' };
const LONGEST_TITLE = 120;

/** A change in one plain sentence, without diff marks. */
export function changeHeadline({ kind, url, title, diff, movedFrom, movedTo, movedAndEdited }: Told): string {
  if (movedFrom ?? movedTo) {
    const way = shortened(movedFrom ?? url, movedTo ?? url).join(' → ');
    return `Page moved${movedAndEdited ? ' and edited' : ''}: ${title ? `${clipped(title, LONGEST_TITLE)} (${way})` : way}`;
  }
  if (kind === 'changed' && diff) return diff.headline;
  return `${OPENINGS[kind]}: ${clipped(title || url, LONGEST_TITLE)}${diff ? `; ${diff.headline}` : ''}`;
}

/** Two URLs, without the origin if they share it. */
function shortened(...urls: [string, string]): string[] {
  const { origin } = new URL(urls[0]);
  const start = urls[1].startsWith(`${origin}/`) ? origin.length : 0;
  return urls.map((url) => clipped(percentDecoded(url.slice(start)), LONGEST_TITLE));
}

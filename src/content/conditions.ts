import type { Diff, Hunk } from '../model/change.js';
import type { Condition } from '../model/condition.js';
import type { ChangeKind } from '../model/page.js';

/** A change, as conditions see it. */
export interface Judged {
  readonly kind: ChangeKind;
  readonly diff: Diff | null;
  /** The page has only moved, with the same text. */
  readonly isPlainMove: boolean;
  /** The title and text of a page that came or went. */
  pageText(): string;
}

type Side = 'added' | 'removed';

/** Without conditions, every change is sent. */
export function isSent(change: Judged, conditions: readonly Condition[]): boolean {
  return conditions.length === 0 || conditions.some((condition) => holds(condition, change));
}

function holds(condition: Condition, change: Judged): boolean {
  const { items, facts = [] } = change.diff ?? {};
  const prices = facts.flatMap((fact) => (fact.kind === 'price' ? fact : []));
  switch (condition.kind) {
    case 'added':
    case 'removed':
      return hasPhrase(change, condition.kind, folded(condition.words).trim());
    case 'item-added':
      return Boolean(items?.added.length);
    case 'item-removed':
      return Boolean(items?.removed.length);
    case 'price-below':
      return prices.some(({ before, after }) => before >= condition.price && after < condition.price);
    case 'price-above':
      return prices.some(({ before, after }) => before <= condition.price && after > condition.price);
    case 'price-change':
      // Binary fractions would put a fall from 1.10 to 0.99 just short of 10%.
      return prices.some(
        ({ before, after }) => 100 * Math.abs(after - before) >= condition.percent * before * (1 - 1e-9),
      );
    default:
      return facts.some(({ after }) => after === (condition.kind === 'in-stock' ? 'in' : 'out'));
  }
}

/** Letter case, compatibility forms and the kind of space do not count. Going through capitals makes "ß" equal "ss". */
function folded(text: string): string {
  return text
    .normalize('NFKC')
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[^\S\n]+/g, ' ');
}

function hasPhrase({ kind, diff, isPlainMove, pageText }: Judged, side: Side, phrase: string): boolean {
  const isWholePage = side === 'added' ? kind === 'added' || kind === 'restored' : kind === 'removed';
  if (isWholePage) return !isPlainMove && folded(pageText()).includes(phrase);
  if (!diff) return false;
  const { items, hunks } = diff;
  if (items?.[side].some(({ title, text }) => folded(`${title}\n${text}`).includes(phrase))) return true;
  // A word diff also marks the lines that only moved, and the items that were pushed off a list's end.
  const unedited = [
    ...hunks.map((hunk) => sideOf(hunk, side === 'added' ? 'removed' : 'added').text),
    ...(items?.displaced ?? []).map(({ text }) => folded(text)),
  ];
  const knownLines = new Set(unedited.flatMap((text) => text.split('\n').map((line) => line.trim())));
  return hunks.some((hunk) => {
    const { text, edits } = sideOf(hunk, side);
    let next = 0;
    for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
      while (next < edits.length && (edits[next]?.end ?? 0) <= at) next++;
      if ((edits[next]?.start ?? Infinity) < at + phrase.length && !knownLines.has(lineAt(text, at))) return true;
    }
    return false;
  });
}

/** A hunk's text before or after, with the places in it that are edits. */
function sideOf({ spans }: Hunk, side: Side): { text: string; edits: { start: number; end: number }[] } {
  let text = '';
  const edits: { start: number; end: number }[] = [];
  for (const span of spans.filter(({ kind }) => kind === side || kind === 'kept')) {
    const start = text.length;
    text += folded(span.text);
    if (span.kind === side) edits.push({ start, end: text.length });
  }
  return { text, edits };
}

function lineAt(text: string, at: number): string {
  const end = text.indexOf('\n', at);
  return text.slice(text.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end).trim();
}

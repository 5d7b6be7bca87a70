import type { Diff, Hunk, Span } from '../model/change.js';
import { clipped } from '../model/clipped.js';
import { counted } from '../model/counted.js';
import { factText } from '../model/fact-text.js';
import { groupBy } from '../model/group-by.js';
import type { Item, ItemChanges } from '../model/item.js';
import type { WrittenChange } from './facts/changes.js';

const MOST_NAMED = 3;
const MOST_FACTS = 2;
const LONGEST = { name: 60, quote: 70, headline: 240 };

/** One plain sentence on what differs: facts first, then items, or else the words. `name` is the page's. */
export function diffHeadline(
  name: string,
  hunks: readonly Hunk[],
  items: ItemChanges | null,
  facts: readonly WrittenChange[],
): string {
  const bySubject = [...groupBy(facts, ({ change }) => change.item)];
  const parts = bySubject.slice(0, MOST_FACTS).map(([item, own]) => {
    const moves = own
      .slice(0, MOST_FACTS)
      .map(({ change, written }) => factText(change, written))
      .join(', ');
    return `${clipped(item ?? name, LONGEST.name) || 'This page'}: ${moves}`;
  });
  const told = new Set(bySubject.slice(0, MOST_FACTS).map(([item]) => item));
  const { added = [], removed = [], changed = [] } = items ?? {};
  const others = changed.filter(({ after }) => !told.has(after.title)).map(({ after }) => after);
  if (added.length > 0) parts.push(`${added.length} new: ${titlesOf(added)}`);
  if (removed.length > 0) parts.push(`${removed.length} removed: ${titlesOf(removed)}`);
  const [only] = others;
  if (only && others.length === 1 && parts.length === 0 && hunks.length === 1) {
    const edit = editText(hunks[0] as Hunk);
    // A bullet's title is its whole text, which the edit quotes anyway.
    parts.push(
      only.title === only.text || only.title.endsWith('…')
        ? capitalised(edit)
        : `${clipped(only.title, LONGEST.name)}: ${edit}`,
    );
  } else if (only)
    parts.push(told.size > 0 ? `${others.length} more changed` : `${others.length} changed: ${titlesOf(others)}`);
  return clipped(parts.join('; ') || wordsText(name, hunks), LONGEST.headline);
}

/** For one edit on many pages, where the first page's own name or section would mislead. */
export function placelessHeadline({ hunks, items, facts, headline }: Diff): string {
  if (items || facts.length > 0 || hunks.length === 0) return headline;
  return wordsText(
    '',
    hunks.map((hunk) => ({ ...hunk, section: null })),
  );
}

function titlesOf(items: readonly Item[]): string {
  const titles = items.slice(0, MOST_NAMED).map(({ title }) => clipped(title, LONGEST.name));
  return titles.join(', ') + (items.length > MOST_NAMED ? ` and ${items.length - MOST_NAMED} more` : '');
}

function wordsText(name: string, hunks: readonly Hunk[]): string {
  if (hunks.length === 0) return 'No difference';
  const weight = ({ spans }: Hunk): number =>
    spans.reduce((sum, span) => sum + (isEdit(span) ? span.text.length : 0), 0);
  const largest = hunks.reduce((best, hunk) => (weight(hunk) > weight(best) ? hunk : best));
  const place = clipped(largest.section ?? name, LONGEST.name);
  const edit = editText(largest) + (hunks.length > 1 ? `, and ${counted(hunks.length - 1, 'more edit')}` : '');
  return place ? `${place}: ${edit}` : capitalised(edit);
}

const isEdit = ({ kind }: Span): boolean => kind !== 'kept';
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A passage from its first edit to its last. A replacement gets a word or two around it, since "30 → 14" says little. */
function editText({ spans }: Hunk): string {
  const [first, last] = [spans.findIndex(isEdit), spans.findLastIndex(isEdit)];
  if (first < 0) return 'a link or an image changed';
  const without = (kind: Span['kind']): string =>
    spans
      .slice(first, last + 1)
      .map((span) => (span.kind === kind ? '' : span.text))
      .join('')
      .replaceAll('~~', '');
  const quoted = (text: string): string => `“${clipped(text, LONGEST.quote)}”`;
  const [before, after] = [without('added'), without('removed')];
  if (before.trim() === '' && after.trim() === '') return 'its spacing or striking changed';
  if (before.trim() === '') return `added ${quoted(after)}`;
  if (after.trim() === '') return `removed ${quoted(before)}`;
  if (before === after)
    return `${quoted(after)} ${spans.some(({ kind, text }) => kind === 'added' && text.includes('~~')) ? 'is' : 'is no longer'} struck out`;
  const lead =
    /(?:\S{1,20} ?){0,2}$/.exec(spans[first - 1]?.text.slice(-42).replace(/^[\s\S]*[\n\t]/, '') ?? '')?.[0] ?? '';
  const trail = /^ ?[\p{L}%]{1,20}/u.exec(spans[last + 1]?.text ?? '')?.[0] ?? '';
  const framed = (text: string): string => quoted((lead + text + trail).replaceAll('~~', ''));
  return `${framed(before)} → ${framed(after)}`;
}

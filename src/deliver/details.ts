import type { Diff, Hunk, Span, TextDiff } from '../model/change.js';
import { clipped } from '../model/clipped.js';
import { factText } from '../model/fact-text.js';
import { groupBy } from '../model/group-by.js';
import type { Item } from '../model/item.js';
import { siteOf } from '../model/url.js';
import type { Entry } from './entries.js';

/** One line under a headline. The label is freshet's own; `name` and `text` come from the page. */
export interface Detail {
  readonly label: string;
  readonly name?: string;
  /** Where the name links to. */
  readonly url?: string | undefined;
  readonly text?: string;
}

interface Told {
  readonly url: string;
  readonly kind: string;
  readonly title: string | null;
  /** What the first release queued has only the words. */
  readonly diff: (TextDiff & Partial<Diff>) | null;
  readonly movedFrom?: string | null;
}

const LONGEST = { name: 100, text: 200, context: 50 };

/** What an entry's headline leaves out: its items or passages, and its other pages. `most` limits each of the two. */
export function detailsOf({ kind, first, changes }: Entry<Told>, most: number): Detail[] {
  if (most === 0) return [];
  const firstOf = (lines: readonly Detail[], noun: string): readonly Detail[] =>
    lines.length > most ? [...lines.slice(0, most), { label: `… and ${lines.length - most} more ${noun}` }] : lines;
  const { diff, url, movedFrom } = first;
  const edits = diff?.items ? itemDetails(diff, url) : (diff?.hunks ?? []).flatMap(passageDetails);
  const places =
    kind === 'moved'
      ? [{ label: 'Moved from: ', text: clipped(movedFrom ?? '', LONGEST.text) }]
      : changes.filter((one) => one !== first).map((one) => ({ label: 'Also on: ', ...pageLink(one) }));
  return [...firstOf(edits, 'on the page'), ...firstOf(places, 'of these')];
}

export function pageLink({ url, title }: Pick<Told, 'url' | 'title'>): { name: string; url: string } {
  return { name: clipped(title ?? '', LONGEST.name) || clipped(url, LONGEST.name), url };
}

function itemDetails({ items, facts = [] }: Partial<Diff>, page: string): Detail[] {
  const { added = [], removed = [], changed = [] } = items ?? {};
  const factsOf = groupBy(facts, ({ item }) => item);
  const line = (label: string, { title, url }: Item, text: string): Detail => ({
    label,
    name: clipped(title, LONGEST.name),
    // A page must not be able to lead the reader to another site.
    url: url && /^https?:/.test(url) && URL.canParse(url) && siteOf(url) === siteOf(page) ? url : undefined,
    text: clipped(text, LONGEST.text),
  });
  const edit = (before: Item, after: Item): string =>
    factsOf
      .get(after.title)
      ?.map((fact) => factText(fact))
      .join(', ') ?? [partsBeyond(before, after.text), partsBeyond(after, before.text)].filter(Boolean).join(' → ');
  return [
    ...added.map((item) => line('New: ', item, item.title.endsWith('…') ? '' : restOf(item))),
    ...changed.map(({ before, after }) => line('Changed: ', after, edit(before, after))),
    ...removed.map((item) => line('Removed: ', { ...item, url: null }, '')),
  ];
}

function restOf({ title, text }: Item): string {
  const parts = text.replace(title, '').split(/[\n\t]/);
  return parts
    .map((part) => part.replace(/^[\s:,·|–—-]+(?!\d)/, '').trim())
    .filter(Boolean)
    .join(' · ');
}

/** The lines and cells of an item that another text lacks. */
function partsBeyond({ text }: Item, other: string): string {
  const known = new Set(other.split(/[\n\t]/));
  const own = text.split(/[\n\t]/).filter((part) => !known.has(part));
  return clipped(own.join(' · '), LONGEST.text / 2);
}

/** A passage as it was and as it is, from shortly before its first edit. */
function passageDetails({ spans }: Hunk): Detail[] {
  if (spans.every(({ kind }) => kind === 'kept')) return [];
  const without = (kind: Span['kind']): string => {
    const parts = spans.map(({ kind: own, text }, index) => {
      if (own === kind) return '';
      const isLongLead = index === 0 && own === 'kept' && text.length > LONGEST.context;
      return isLongLead ? `…${text.slice(-LONGEST.context).replace(/^\S*\s/, '')}` : text;
    });
    return clipped(parts.join('').replaceAll('~~', ''), LONGEST.text);
  };
  const [before, after] = [without('added'), without('removed')];
  if (before === after) return [];
  if (!before || !after) return [{ label: after ? 'Added: ' : 'Removed: ', text: after || before }];
  return [
    { label: 'Was: ', text: before },
    { label: 'Now: ', text: after },
  ];
}

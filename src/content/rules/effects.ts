import type { Content } from '../../model/block.js';
import type { Span, TextDiff } from '../../model/change.js';
import { maskIgnored } from '../compare/ignored-text.js';
import { lineAround, placesOf } from './places.js';

/** What a rule does to a page's content. */
export interface Effect {
  /** The lines that leave the content, and those that join it. */
  readonly dropped: readonly string[];
  readonly gained: readonly string[];
  /** The lines with a part that is no longer compared. */
  readonly masked: readonly string[];
  /** The same lines, with that part as a `removed` span. */
  readonly masks: readonly (readonly Span[])[];
}

const CONTEXT = 60;

export function effectOf(without: Content, under: Content, ignoreText: readonly string[]): Effect {
  const [old, next] = [linesOf(without), linesOf(under)];
  const hidden = maskIgnored(next, ignoreText);
  const masked = next.flatMap((line, index) =>
    line === hidden[index] ? [] : [[line, hidden[index] as string] as const],
  );
  return {
    dropped: lacking(old, next),
    gained: lacking(next, old),
    masked: masked.map(([line]) => line),
    masks: masked.map(([line, rest]) => maskedSpans(line, rest)),
  };
}

/** An edit, with the words beside it. */
export interface ShownEdit {
  readonly before: string;
  readonly after: string;
  readonly spans: readonly Span[];
}

/** A diff's edits, one for each place. */
export function editsIn({ hunks }: TextDiff): ShownEdit[] {
  const passages = hunks.flatMap((hunk) => [placesOf(hunk), placesOf({ ...hunk, spans: hunk.targets })]);
  return passages.flatMap(({ text, places }) =>
    places.map(({ before, after, start, end }) => {
      const [first, last] = lineAround(text, { start, end });
      const [lead, trail] = [
        text.slice(Math.max(first, start - CONTEXT), start),
        text.slice(end, Math.min(last, end + CONTEXT)),
      ];
      return { before, after, spans: spansOf(lead, before, after, trail) };
    }),
  );
}

/** The items that the others lack. Of several that are alike, as many count as are missing. */
export function lacking<Item>(
  items: readonly Item[],
  others: readonly Item[],
  keyOf: (item: Item) => unknown = String,
): Item[] {
  const counts = new Map<unknown, number>();
  for (const key of others.map((other) => keyOf(other))) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

function linesOf({ blocks }: Content): string[] {
  return blocks.flatMap(({ text }) => text || []);
}

/** From the first masked character to the last. */
function maskedSpans(line: string, masked: string): Span[] {
  let [head, tail] = [0, 0];
  while (head < masked.length && line[head] === masked[head]) head++;
  while (tail < masked.length - head && line.at(-1 - tail) === masked.at(-1 - tail)) tail++;
  return spansOf(line.slice(0, head), line.slice(head, line.length - tail), '', line.slice(line.length - tail));
}

function spansOf(lead: string, removed: string, added: string, trail: string): Span[] {
  const spans: Span[] = [
    { kind: 'kept', text: lead },
    { kind: 'removed', text: removed },
    { kind: 'added', text: added },
    { kind: 'kept', text: trail },
  ];
  return spans.filter(({ text }) => text !== '');
}

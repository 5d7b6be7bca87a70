import { remembered } from '../../../model/remembered.js';
import { targetName } from '../same-target.js';
import { targetKey } from '../targets.js';
import type { Entry } from '../view.js';
import { hintsIn } from './hints.js';
import { intlTimesIn } from './intl-times.js';
import { masked, type Phrase } from './phrase.js';

/** A longer entry is aligned by its exact text, which saves searching all the prose of a page that differs. */
const LONGEST_SHAPED = 300;

/** No byline is this long, and weighing a block's phrases takes time with the square of their number. */
const LONGEST_SEARCHED = 10_000;

const found = new WeakMap<Entry, readonly Phrase[]>();

/** One comparison meets most texts four times: in each version's content, and in each whole page. */
const [knownHints, knownTimes] = [remembered(hintsIn), remembered(intlTimesIn)];

/** An entry's phrases, in order. They are looked for only once a page differs, since that needs `Intl`'s wordings. */
export function phrasesIn(entry: Entry): readonly Phrase[] {
  const phrases = found.get(entry) ?? search(entry, knownTimes);
  found.set(entry, phrases);
  return phrases;
}

/** An entry's text without its phrases, and its targets' names. Entries that may differ only by churn have the same shape. */
export function shapeOf(entry: Entry): string {
  if (entry.text.length > LONGEST_SHAPED) return entry.key;
  return [masked(entry.text, phrasesIn(entry)).replaceAll('\n', ' '), ...entry.targets.map(targetName)].join(' ');
}

/** As `shapeOf`, by the word lists alone, which is cheap enough for every load. */
export function roughShapeOf(entry: Entry): string {
  const text = masked(entry.text, search(entry));
  return [entry.kind === 'code' ? text : text.replaceAll('\n', ' '), ...entry.targets.map(targetKey)].join(' ');
}

function search({ kind, text, ignored, count, isData }: Entry, findTimes?: typeof knownTimes): Phrase[] {
  const ruled = ignored.map((range): Phrase => ({ kind: 'rule', ...range }));
  if (kind === 'code' || isData || text.length > LONGEST_SEARCHED) return ruled;
  const guesses = [...(count ? [count] : []), ...(findTimes?.(text) ?? []), ...knownHints(text)]
    .filter(({ start, end }) => !ruled.some((rule) => rule.start < end && start < rule.end))
    .sort((a, b) => a.start - b.start || b.end - a.end);
  const apart: Phrase[] = [];
  for (const guess of guesses) if (guess.start >= (apart.at(-1)?.end ?? 0)) apart.push(guess);
  return [...ruled, ...apart].sort((a, b) => a.start - b.start);
}

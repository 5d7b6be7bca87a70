import { stemmer } from 'stemmer';
import { oneLine } from '../model/printable.js';
import { folded } from '../model/search.js';
import { UNSPACED_SCRIPTS } from '../model/unspaced.js';

export interface Snippet {
  readonly text: string;
  /** Where the query's words are in it, as start and end. */
  readonly marks: readonly (readonly [number, number])[];
}

const LENGTH = 180;
const LEAD = 50;
const SPACED_WORD = new RegExp(`(?:(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');
const UNSPACED_RUN = new RegExp(`[${UNSPACED_SCRIPTS}]+`, 'gu');
const MOST_FINDS = 500;

const stemOf = (word: string): string => stemmer(folded(word));

/** The stretch of a text that holds most of a query's different words. */
export function snippetOf(whole: string, phrases: readonly string[]): Snippet {
  const text = oneLine(whole);
  const query = phrases.join(' ');
  const stems = new Set((query.match(SPACED_WORD) ?? []).map(stemOf));
  const initials = new Set([...stems].map((stem) => stem[0]));
  const finds: { start: number; end: number; key: string }[] = [];
  for (const { 0: word, index } of text.matchAll(SPACED_WORD)) {
    const key = initials.has(folded(word)[0]) ? stemOf(word) : '';
    if (stems.has(key) && finds.push({ start: index, end: index + word.length, key }) >= MOST_FINDS) break;
  }
  for (const key of query.match(UNSPACED_RUN) ?? []) {
    let count = 0;
    for (let at = text.indexOf(key); at >= 0 && count++ < MOST_FINDS; at = text.indexOf(key, at + key.length))
      finds.push({ start: at, end: at + key.length, key });
  }
  finds.sort((a, b) => a.start - b.start);

  const variety = finds.map(({ start }, index) => {
    const nearby = finds.slice(index, index + 20).filter(({ end }) => end <= start + LENGTH - LEAD);
    return new Set(nearby.map(({ key }) => key)).size;
  });
  const best = finds[variety.indexOf(variety.reduce((a, b) => Math.max(a, b), 0))]?.start ?? 0;
  const from =
    best <= LEAD
      ? 0
      : best - LEAD + (/^\S{0,15} |^[\udc00-\udfff]/.exec(text.slice(best - LEAD, best))?.[0].length ?? 0);
  const cut =
    text.length <= from + LENGTH
      ? text.slice(from)
      : text.slice(from, from + LENGTH).replace(/ \S{0,15}$|[\ud800-\udbff]$/, '');
  const shift = (from > 0 ? 1 : 0) - from;
  const within = finds.filter(
    ({ start, end }, index) => start >= Math.max(from, finds[index - 1]?.end ?? 0) && end <= from + cut.length,
  );
  return {
    text: `${from > 0 ? '…' : ''}${cut}${from + cut.length < text.length ? '…' : ''}`,
    marks: within.map(({ start, end }) => [start + shift, end + shift]),
  };
}

import { UNSPACED_SCRIPTS } from '../../../model/unspaced.js';
import type { Entry } from '../view.js';
import { phrasesIn } from './find.js';
import { MASK, masked, type Phrase } from './phrase.js';

/** A phrase, where it stands. */
export interface Sighting<Kind extends Phrase = Phrase> {
  readonly phrase: Kind;
  readonly entry: Entry;
}

/** What stands around a phrase. A byline has few running words, and prose has many. */
export interface Setting {
  /** The running words of its own field or sentence, on each side. */
  readonly before: number;
  readonly after: number;
  /** Its field ends as a sentence does. */
  readonly isSentence: boolean;
  /** Its field has other sentences too. */
  readonly isInParagraph: boolean;
}

/** More than this on either side is prose in any case. */
const REACH = 300;
/** Chinese sets the fields of a byline apart by spaces alone. */
const FIELD_END = /[\t\n·•|｜]| [–—/-] |(?<=\p{sc=Han}) (?=\p{sc=Han})/u;
const SENTENCE_END = /[.!?](?=\s|$)|[。！？।؟]/u;
const DENSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, 'gu');
const PARTICLE = /(?<!\S)\p{Ll}{1,2}(?!\S)/gu;
const RUNNING_WORD = /(?<!\S)[^\p{L}\p{N}\s]*[\p{Ll}\p{Lo}]/gu;

export function textOf({ phrase, entry }: Sighting): string {
  return entry.text.slice(phrase.start, phrase.end);
}

/** The last few words before the phrase. */
export function leadOf({ phrase, entry }: Sighting): string {
  return entry.text.slice(Math.max(phrase.start - 20, 0), phrase.start);
}

export function settingOf({ phrase, entry }: Sighting): Setting {
  const [earlier = [], later = []] = [
    textBetween(entry, phrase.start - REACH, phrase.start)
      .split(FIELD_END)
      .at(-1),
    textBetween(entry, phrase.end, phrase.end + REACH).split(FIELD_END)[0],
  ].map((side) => side?.split(SENTENCE_END));
  return {
    before: runningWords(earlier.at(-1) ?? ''),
    after: runningWords(later[0] ?? ''),
    isSentence: later.length > 1 || textOf({ phrase, entry }).endsWith(' ago.'),
    isInParagraph: runningWords([...earlier.slice(0, -1), ...later.slice(1)].join(' ')) > 2,
  };
}

/** Without the other phrases there. */
function textBetween(entry: Entry, from: number, to: number): string {
  const offset = Math.max(from, 0);
  const inside = phrasesIn(entry)
    .filter(({ start, end }) => start >= offset && end <= to)
    .map(({ start, end }) => ({ start: start - offset, end: end - offset }));
  return masked(entry.text.slice(offset, to), inside).replaceAll(MASK, ' 0 ');
}

/**
 * Names and figures do not count, since a byline is full of them, and a particle such as "de" counts half.
 * Words in a script without spaces are estimated from their characters.
 */
function runningWords(text: string): number {
  const count = (pattern: RegExp, within = text): number => within.match(pattern)?.length ?? 0;
  return count(RUNNING_WORD, text.replace(UNSPACED, ' ')) - count(PARTICLE) / 2 + (count(DENSE) + count(UNSPACED)) / 4;
}

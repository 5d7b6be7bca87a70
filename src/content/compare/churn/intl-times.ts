import { isUnspaced } from '../../../model/unspaced.js';
import { relativeTimeLocales, WORDS_FOR_ONE } from './locales.js';
import type { TimePhrase } from './phrase.js';

type Wording = Pick<TimePhrase, 'unit' | 'isPast'> & { readonly languages: Set<string> };

/** A trie of wordings, by their symbols: a character in lower case, or `#` for a number. Spaces are left out. */
interface TrieNode {
  next?: Map<string, TrieNode>;
  wording?: Wording;
}

const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;
/** Between them, these take every plural form that a language has for whole numbers under a million. */
const AMOUNTS = [0, 1, 2, 3, 4, 6, 7, 11, 20, 21, 100];
/** As in "the day before yesterday". */
const LARGEST_NAMED = 2;
const SIGNED = /^\P{L}?[−–-]/u;
const SYMBOL = /[ \u00a0\u202f\u200e\u200f]*(?:(\p{Nd}+)|([^\t\n]))/uy;
const LETTER = /[\p{L}\p{M}]/u;
/** Korean joins its particles to the word before. */
const HANGUL = /\p{sc=Hangul}/u;
const START =
  /(?<!\p{Nd}[.,]?)\p{Nd}|(?<![\p{L}\p{M}])\p{L}|(?<!\S)[−–-](?=\p{Nd})|[^\P{L}\p{sc=Latin}\p{sc=Cyrillic}]/gu;
const TIME_OF_DAY = /^,? ?(?:\p{L}{1,3} ){0,2}\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?/iu;

let wordings: TrieNode | undefined;

/** Finds the past and present times that `Intl` would write, in any language. The first call builds the trie. */
export function intlTimesIn(text: string): TimePhrase[] {
  wordings ??= buildTrie();
  const found: TimePhrase[] = [];
  for (const { index } of text.matchAll(START)) {
    if (index < (found.at(-1)?.end ?? 0) || isInsideWord(text, index)) continue;
    const phrase = longestAt(text, index, wordings);
    if (phrase) found.push(phrase);
  }
  return found;
}

function longestAt(text: string, start: number, root: TrieNode): TimePhrase | undefined {
  let phrase: TimePhrase | undefined;
  let node: TrieNode | undefined = root;
  let hasAmount = false;
  SYMBOL.lastIndex = start;
  while (node) {
    const match = SYMBOL.exec(text);
    if (!match) break;
    const end = SYMBOL.lastIndex;
    node = node.next?.get(symbolOf(match));
    hasAmount ||= match[1] !== undefined;
    if (!node?.wording || isInsideWord(text, end)) continue;
    const clock = hasAmount || node.wording.unit !== 'day' ? '' : (TIME_OF_DAY.exec(text.slice(end))?.[0] ?? '');
    phrase = { kind: 'time', start, end: end + clock.length, hasAmount, ...node.wording };
  }
  return phrase;
}

function isInsideWord(text: string, index: number): boolean {
  const isSpacedLetter = (character = ''): boolean =>
    LETTER.test(character) && !isUnspaced(character) && !HANGUL.test(character);
  return isSpacedLetter(text[index - 1]) && isSpacedLetter(text[index]);
}

function symbolOf([, number, character = '']: RegExpExecArray): string {
  return number ? '#' : character.toLowerCase();
}

function buildTrie(): TrieNode {
  const root: TrieNode = {};
  for (const locale of relativeTimeLocales()) {
    const [language = ''] = locale.split('-');
    for (const [text, wording] of wordingsOf(locale)) {
      let node = root;
      SYMBOL.lastIndex = 0;
      for (let match = SYMBOL.exec(text); match; match = SYMBOL.exec(text)) {
        node.next ??= new Map();
        const child = node.next.get(symbolOf(match)) ?? {};
        node.next.set(symbolOf(match), child);
        node = child;
      }
      node.wording ??= { ...wording, languages: new Set() };
      node.wording.languages.add(language);
    }
  }
  return root;
}

function wordingsOf(locale: string): Map<string, Omit<Wording, 'languages'>> {
  const found = new Map<string, Omit<Wording, 'languages'>>();
  const plurals = new Intl.PluralRules(locale);
  const oneOfEachForm = [...new Map(AMOUNTS.map((amount) => [plurals.select(amount), amount])).values()];
  for (const style of ['long', 'short', 'narrow'] as const) {
    const named = new Intl.RelativeTimeFormat(locale, { style, numeric: 'auto' });
    const numeric = new Intl.RelativeTimeFormat(locale, { style });
    for (const unit of UNITS) {
      const add = (format: Intl.RelativeTimeFormat, amount: number): void => {
        const text = format.format(-amount, unit);
        if (found.has(text)) return;
        // "-3 h" may as well be an offset, and Hindi has one word for yesterday and tomorrow.
        found.set(text, { unit, isPast: !SIGNED.test(text) && text !== format.format(amount, unit) });
      };
      for (const amount of oneOfEachForm) add(numeric, amount);
      if (style === 'long')
        for (const text of spokenForms(locale, numeric, unit))
          found.set(text, found.get(text) ?? { unit, isPast: true });
      for (let amount = 0; amount <= LARGEST_NAMED; amount++) add(named, amount);
    }
    // A language that only has names for days has no shorter styles either.
    if (style === 'long' && [...found.keys()].every((text) => SIGNED.test(text) || !/\p{Nd}/u.test(text))) break;
  }
  return found;
}

/** People leave out a "1" or spell it, as in "час назад" and "há uma hora". Nor do they add the figure to a Hebrew dual. */
function spokenForms(locale: string, format: Intl.RelativeTimeFormat, unit: Wording['unit']): string[] {
  const [one = '', two = ''] = [-1, -2].map((amount) => format.format(amount, unit));
  const words = ['', ...(WORDS_FOR_ONE[locale] ?? [])];
  const forms = [...words.map((word) => one.replace(/\(?1\)?/, word)), two.replace('(2)', '')].map((text) =>
    text.trim(),
  );
  return forms.filter((text) => /\p{L} +\p{L}/u.test(text) && !SIGNED.test(text));
}

import { type Element, isText } from 'domhandler';
import { hashOf } from '../../model/hash.js';
import { formOf } from '../../site/cuts.js';
import { distantTimesIn } from '../../site/times.js';
import { type ParsedDocument, textIn } from './document.js';
import { type Kind, WITHOUT_TEXT } from './kinds.js';
import { namesIn, STRING_LITERAL } from './vocabulary.js';

/** All that a document offers its scripts, besides its kinds of element. */
export interface Offer {
  /** Each must have been seen in a checked render. */
  readonly cues: ReadonlySet<string>;
  /** The values of the attributes that a script may read, by the attribute's place. */
  readonly slots: ReadonlyMap<string, readonly string[]>;
  /** A hash of the very values that the cues and slots let pass. A page's revisit must find it unchanged. */
  readonly residue: string;
}

const READABLE = /^(id|name|for|value|content|data-(?!v-).*)$/;
const FLAG = /^(|0|true|false|null)$/;
/** Tokens, and the row numbers of a streamed payload, differ from one request to the next. */
const VOLATILE =
  /\d{4}-\d\d-\d\dT[\d:.]+Z?|[\w+-]{8,}|\$[A-Z@]?[\da-f]+\b|(?<=^|\\n|")[\da-f]{1,4}:(?:T[\da-f]+,)?|\b[BSP]:[\da-f]+/g;
/** React's own scripts, which only move streamed parts into place. */
const STREAMING = /^(\$R[A-Z][=(]|requestAnimationFrame\(function\(\)\{\$RT)/;
const WORD = /(\p{Lo}|\p{L}+|\d+(?:\.\d+)?)(\\*":)?/gu;

const unescaped = (code: string): string =>
  code
    .replace(/\\+u([\da-f]{4})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\\+[nrt]/g, ' ');
const steady = (code: string): string =>
  code.replace(VOLATILE, (value) => (/^[\w+-]{8,}$/.test(value) && formOf(value) === 'text' ? value : ' '));

/**
 * The cues are: each pair of neighbouring words in the page's inline scripts and comments, where a word of the page's
 * own text stands for any; its meta tags; and those of its names and words that the template's scripts hold as strings.
 */
export function offerOf(
  document: ParsedDocument,
  kinds: ReadonlyMap<Element, Kind>,
  known: { readonly symbols: ReadonlySet<string>; readonly soughtWords: ReadonlySet<string> },
): Offer {
  const cues = new Set<string>();
  const slots = new Map<string, string[]>();
  const [scripts, texts, values, residue] = [[...document.comments], [document.url], [document.url], [] as string[]];
  const noteName = (name: string): unknown => known.symbols.has(name) && cues.add(`name ${name}`);

  for (const element of document.elements) {
    const { name: tag, attribs, children } = element;
    if (tag === 'script') scripts.push(textIn(element));
    else if (tag === 'template')
      scripts.push(JSON.stringify(children.flatMap((root) => ('children' in root ? root.children.map(textIn) : []))));
    else if (tag === 'title' || !WITHOUT_TEXT.test(tag)) texts.push(...children.filter(isText).map(({ data }) => data));
    const place = kinds.get(element)?.path ?? `${tag} ${attribs.name ?? attribs.property ?? attribs.type}`;
    if (tag === 'meta' || tag === 'script') cues.add(place);
    values.push(tag);
    for (const [attribute, value] of Object.entries(attribs)) {
      values.push(value);
      if (attribute.startsWith('on')) scripts.push(value);
      if (!READABLE.test(attribute)) continue;
      const slot = `${place} ${attribute}`;
      const kept = formOf(value) === 'token' ? 'token' : steady(value).slice(0, 200);
      if (FLAG.test(value)) cues.add(`${slot}=${value}`);
      else slots.set(slot, [...(slots.get(slot) ?? []), kept]);
      noteName(value);
      if (attribute !== 'id') residue.push(`${attribute}=${kept}`, ...distantTimesIn(value));
    }
  }

  for (const name of namesOfPage(document.url)) noteName(name);
  const text = texts.join(' ').toLowerCase();
  if (known.soughtWords.size > 0)
    for (const word of namesIn(text)) if (known.soughtWords.has(word)) cues.add(`word ${word}`);
  const own = new Set([...`${text} ${values.join(' ').toLowerCase()}`.matchAll(WORD)].map(([, word]) => word));
  const calls = new Set<string>();
  for (const script of scripts) {
    let [before, key] = ['', ''];
    residue.push(...distantTimesIn(script).slice(0, 10_000));
    const isPlumbing = STREAMING.test(script);
    const read = (code: string, isString: boolean): void => {
      // How many calls carry a streamed payload depends on the server's timing.
      const counts = !isPlumbing && (isString || !code.includes('(') || (!calls.has(code) && calls.add(code)));
      for (const { 1: word = '', 2: isKey, index, input } of unescaped(steady(code)).matchAll(WORD)) {
        if (counts) residue.push(key + word);
        key = isKey || (!isString && /[:"']/.test(input.charAt(index + word.length))) ? `${word}:` : '';
        const isNumber = /^\d/.test(word);
        const cue = isNumber
          ? word === '0' && !isString
            ? '0'
            : '*'
          : isString && !isKey && own.has(word.toLowerCase())
            ? '*'
            : word;
        cues.add(`${before} ${cue}`);
        before = cue;
      }
    };
    let end = 0;
    for (const { index, 0: literal } of script.matchAll(STRING_LITERAL)) {
      read(script.slice(end, index), false);
      end = index + literal.length;
      read(literal, script[end] !== ':');
    }
    read(script.slice(end), false);
  }
  return { cues, slots, residue: hashOf(residue.sort().join(' ')) };
}

/** The ways in which a script may name a page: by its path, by a beginning or an end of that, or by its last part. */
function namesOfPage(url: string): string[] {
  const { pathname, search, searchParams } = new URL(url);
  const parts = pathname.split('/').filter(Boolean);
  const pieces = parts.flatMap((_, index) => [parts.slice(0, index + 1).join('/'), parts.slice(index).join('/')]);
  const spellings = pieces.flatMap((piece) => [piece, `/${piece}`, `/${piece}/`, piece.replace(/\.\w+$/, '')]);
  return [url, pathname, pathname + search, ...spellings, ...searchParams.values()];
}

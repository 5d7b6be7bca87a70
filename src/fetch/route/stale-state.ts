import type { Block } from '../../model/block.js';
import { hashOf } from '../../model/hash.js';
import { keepRecent } from '../../model/recent.js';
import type { ContentReading } from '../../reading/extracted.js';
import { endpointOf } from '../../site/endpoints.js';

interface Shown {
  readonly texts: ReadonlySet<string>;
  readonly names: readonly string[];
  readonly fields: ReadonlySet<string>;
}

const CHECKS_OF_A_FIELD = 2;
const MOST_PAGES_AT_HAND = 200;
const MOST_REMEMBERED = 50_000;

/** A page's heading is no leftover of the link that led to it. */
const sayingOf = ({ kind, text, targets }: Block): string => `${kind}${targets?.length ? ' link' : ''} ${text}`;

const textsOf = ({ content }: ContentReading): string[] => content.blocks.filter(({ text }) => text).map(sayingOf);

/** Knows what one host's pages have said, and so tells when a routed page may be showing another's words. */
export class Leftovers {
  readonly #atHand = new Map<string, Shown>();
  /** How often a page was checked for lacking each field that the page before had. */
  readonly #lacked = new Map<string, number>();
  readonly #wholes = new Set<string>();
  /** How often each text was drawn on a page that did not inherit it. From two, it is common to the site. */
  readonly #drawings = new Map<string, number>();

  /** `from` is the page that the app showed before, for a routed one. */
  note(reading: ContentReading, from?: string): void {
    const texts = new Set([titleOf(reading), ...textsOf(reading)]);
    const before = from === undefined ? undefined : this.#atHand.get(from);
    if (this.#drawings.size > MOST_REMEMBERED)
      for (const [key, count] of this.#drawings) if (count < 2) this.#drawings.delete(key);
    if (this.#drawings.size > MOST_REMEMBERED / 2 && this.#wholes.size > MOST_REMEMBERED) this.#drawings.clear();
    if (this.#wholes.size > MOST_REMEMBERED) this.#wholes.clear();
    for (const text of texts) if (!before?.texts.has(text)) this.#drawings.set(keyOf(text), this.#timesDrawn(text) + 1);
    this.#wholes.add(wholeOf(reading));
    const { url } = reading.snapshot;
    const { pathname, hash } = new URL(url);
    const headline = reading.content.blocks.find(({ kind, margin }) => kind === 'heading' && !margin)?.text;
    const names = [headline ?? '', hash.slice(1) || pathname].filter((name) => name.length > 2);
    keepRecent(this.#atHand, url, { texts, names, fields: fieldsOf(reading) }, MOST_PAGES_AT_HAND);
  }

  /** As an app does that ignores a route, or draws its home page for any that it does not know. */
  repeatsAnother(reading: ContentReading): boolean {
    return this.#wholes.has(wholeOf(reading));
  }

  /** Whether a page has text of the one before it that is not common to the site, or names it outside a link. */
  mayHoldSome(reading: ContentReading, from: string): boolean {
    const before = this.#atHand.get(from);
    if (!before) return true;
    const title = titleOf(reading);
    if ((before.texts.has(title) && this.#timesDrawn(title) < 2) || this.#mayKeepField(reading, before)) return true;
    return reading.content.blocks.some((block) => {
      const { text, targets } = block;
      const namesIt = !targets?.length && text.length < 120 && before.names.some((name) => names(text, name));
      return (namesIt || before.texts.has(sayingOf(block))) && this.#timesDrawn(sayingOf(block)) < 2;
    });
  }

  /** An app that merges each reply into its state shows the last page's value where this one's data has none. */
  #mayKeepField(reading: ContentReading, before: Shown): boolean {
    if (!textsOf(reading).some((text) => before.texts.has(text))) return false;
    const fields = fieldsOf(reading);
    const lacking = [...before.fields].filter(
      (field) =>
        !fields.has(field) &&
        fields.has(field.replace(/\$.*/, '$$')) &&
        (this.#lacked.get(field) ?? 0) < CHECKS_OF_A_FIELD,
    );
    if (this.#lacked.size > MOST_REMEMBERED) this.#lacked.clear();
    for (const field of lacking) this.#lacked.set(field, (this.#lacked.get(field) ?? 0) + 1);
    return lacking.length > 0;
  }

  #timesDrawn(text: string): number {
    return this.#drawings.get(keyOf(text)) ?? 0;
  }
}

function titleOf({ content }: ContentReading): string {
  return `\n${content.title}`;
}

/** The paths in a page's JSON, each after its endpoint. */
function fieldsOf({ inputs, snapshot }: ContentReading): Set<string> {
  return new Set(
    inputs?.replies.flatMap(({ url, paths = {} }) => {
      const own = Object.keys(paths).filter((path) => !path.includes('[]'));
      const endpoint = own.length > 0 && endpointOf(url, snapshot.url);
      return own.map((path) => `${endpoint} ${path}`);
    }),
  );
}

function keyOf(text: string): string {
  return text.length > 22 ? hashOf(text) : text;
}

function wholeOf(reading: ContentReading): string {
  return hashOf(textsOf(reading).join('\n'));
}

function names(text: string, name: string): boolean {
  const at = text.indexOf(name);
  return at >= 0 && !/[\p{L}\p{N}/-]/u.test(text.charAt(at - 1) + text.charAt(at + name.length));
}

import QuickLRU from 'quick-lru';
import { type Block, headlineOf } from '../../model/block.js';
import { hashOf } from '../../model/hash.js';
import { endpointOf } from '../../site/endpoints.js';
import type { ExtractedContent } from '../../visit/results.js';

interface Shown {
  readonly texts: ReadonlySet<string>;
  readonly names: readonly string[];
  readonly fields: ReadonlySet<string>;
}

const CHECKS_OF_A_FIELD = 2;
const REMEMBERED = { maxSize: 25_000 };

/** A block's kind counts, so that a page's heading is not taken for the link that led to it. */
const labelOf = ({ kind, text, targets }: Block): string => `${kind}${targets?.length ? ' link' : ''} ${text}`;

const textsOf = ({ content }: ExtractedContent): string[] => content.blocks.filter(({ text }) => text).map(labelOf);

/** An app may leave one route's state on the next. This remembers one host's pages, to notice the signs of that. */
export class StaleState {
  readonly #recentPages = new QuickLRU<string, Shown>({ maxSize: 200 });
  /** How often a page was checked for lacking each field that the page before had. */
  readonly #lacked = new QuickLRU<string, number>(REMEMBERED);
  readonly #pageHashes = new QuickLRU<string, true>(REMEMBERED);
  /** How often each text showed on a page whose predecessor lacked it. From two, the text is common to the site. */
  readonly #textCounts = new QuickLRU<string, number>(REMEMBERED);

  note(page: ExtractedContent): void {
    const texts = new Set([titleOf(page), ...textsOf(page)]);
    const before = page.route && this.#recentPages.get(page.route.from);
    for (const text of texts)
      if (!before?.texts.has(text)) this.#textCounts.set(keyOf(text), this.#timesShown(text) + 1);
    this.#pageHashes.set(hashOfPage(page), true);
    const { url } = page.snapshot;
    const { pathname, hash } = new URL(url);
    const names = [headlineOf(page.content.blocks) ?? '', hash.slice(1) || pathname].filter((name) => name.length > 2);
    this.#recentPages.set(url, { texts, names, fields: fieldsOf(page) });
  }

  /** This happens when an app ignores a route, or shows its home page for any route that it does not know. */
  repeatsAnother(page: ExtractedContent): boolean {
    return this.#pageHashes.has(hashOfPage(page));
  }

  /** Whether a page has text of the one before it that is not common to the site, or names it outside a link. */
  mayShowIn(page: ExtractedContent, from: string): boolean {
    const before = this.#recentPages.get(from);
    if (!before) return true;
    const title = titleOf(page);
    if ((before.texts.has(title) && this.#timesShown(title) < 2) || this.#mayKeepField(page, before)) return true;
    return page.content.blocks.some((block) => {
      const { text, targets } = block;
      const namesIt = !targets?.length && text.length < 120 && before.names.some((name) => names(text, name));
      return (namesIt || before.texts.has(labelOf(block))) && this.#timesShown(labelOf(block)) < 2;
    });
  }

  /** An app that merges each reply into its state shows the last page's value where this one's data has none. */
  #mayKeepField(page: ExtractedContent, before: Shown): boolean {
    if (!textsOf(page).some((text) => before.texts.has(text))) return false;
    const fields = fieldsOf(page);
    const lacking = [...before.fields].filter(
      (field) =>
        !fields.has(field) &&
        fields.has(field.replace(/\$.*/, '$$')) &&
        (this.#lacked.get(field) ?? 0) < CHECKS_OF_A_FIELD,
    );
    for (const field of lacking) this.#lacked.set(field, (this.#lacked.get(field) ?? 0) + 1);
    return lacking.length > 0;
  }

  #timesShown(text: string): number {
    return this.#textCounts.get(keyOf(text)) ?? 0;
  }
}

function titleOf({ content }: ExtractedContent): string {
  return `\n${content.title}`;
}

/** The paths in a page's JSON, each after its endpoint. */
function fieldsOf({ inputs, snapshot }: ExtractedContent): Set<string> {
  return new Set(
    inputs?.replies.flatMap((input) => {
      const endpoint = input.fields && hashOf(endpointOf(input, snapshot.url));
      return input.fields?.map((path) => `${endpoint} ${path}`) ?? [];
    }),
  );
}

function keyOf(text: string): string {
  return text.length > 22 ? hashOf(text) : text;
}

function hashOfPage(page: ExtractedContent): string {
  return hashOf(textsOf(page).join('\n'));
}

function names(text: string, name: string): boolean {
  const at = text.indexOf(name);
  return at >= 0 && !/[\p{L}\p{N}/-]/u.test(text.charAt(at - 1) + text.charAt(at + name.length));
}

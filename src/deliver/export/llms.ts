import { destination } from '../../content/markdown/escape.js';
import { markdownOf } from '../../model/block.js';
import { clipped } from '../../model/clipped.js';
import { hasContent, type PageId } from '../../model/page.js';
import { oneLine, printable } from '../../model/printable.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import type { Version } from '../../store/versions.js';
import { type ListTables, type RecordFilter, type ViewOf, wantedPages } from '../records.js';

type LlmsTables = ListTables & Tables<'ranks'>;

const LONGEST_NOTE = 200;

/** The two files of llmstxt.org: a list of the pages, and all their text. Both have the most important pages first. */
export class LlmsFiles {
  readonly #ids: PageId[];
  /** The first seed, or else the most important page, names the whole. */
  readonly #home: PageId | undefined;

  constructor(
    private readonly store: LlmsTables,
    filter: RecordFilter,
    private readonly viewOf: ViewOf,
  ) {
    const rank = (page: PageRow): { id: PageId; isSeed: number; importance: number }[] => {
      // Files are not ranked, and come last.
      const importance = page.state === 'ok' ? store.ranks.importanceOf(page.id) : 0;
      return hasContent(page) ? [{ id: page.id, isSeed: page.isSeed, importance }] : [];
    };
    const ranked = [...wantedPages(store, { ...filter, all: false }, rank)].flat();
    this.#ids = ranked.toSorted((one, other) => other.importance - one.importance).map(({ id }) => id);
    this.#home = ranked.find(({ isSeed }) => isSeed)?.id ?? this.#ids[0];
  }

  get count(): number {
    return this.#ids.length;
  }

  *index(): Generator<string> {
    yield `${this.#head()}## Pages\n\n`;
    for (const id of this.#ids) {
      const [page, version] = this.#read(id);
      const note = noteOn(version);
      yield `- [${titleOf(page)}](${destination(page.url)})${note && `: ${note}`}\n`;
    }
  }

  *full(): Generator<string> {
    for (const id of this.#ids) {
      const [page, version] = this.#read(id);
      const blocks = version?.content.blocks ?? [];
      const body = blocks[0]?.kind === 'heading' && blocks[0].text === page.title ? blocks.slice(1) : blocks;
      yield printable(`# ${titleOf(page)}\n\nSource: ${page.url}\n\n${markdownOf(body)}\n\n`);
    }
  }

  #head(): string {
    if (this.#home === undefined) return '# No pages\n\n';
    const [page, version] = this.#read(this.#home);
    const note = noteOn(version);
    return `# ${titleOf(page)}\n\n${note && `> ${note}\n\n`}`;
  }

  #read(id: PageId): [PageRow, Version | undefined] {
    return this.store.transaction(() => {
      const page = this.store.pages.get(id);
      return [page, this.viewOf(page)];
    });
  }
}

function asText(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>]/g, '\\$&');
}

function titleOf({ title, url }: PageRow): string {
  return asText(title || url);
}

/** The page's own description, or else its first paragraph. */
function noteOn(version: Version | undefined): string {
  const { data, blocks = [] } = version?.content ?? {};
  const note = data?.description ?? blocks.find(({ kind, text }) => kind === 'paragraph' && text !== '')?.text;
  return asText(clipped(note ?? '', LONGEST_NOTE));
}

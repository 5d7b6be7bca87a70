import { type Content, type Size, sizeOf, textOf } from '../model/block.js';
import type { PageId } from '../model/page.js';
import type { Selectors } from '../model/rules.js';
import { type Database, Repository } from './database.js';
import { deltaOf, oldestOf, patched, type Revision, staysWhole } from './deltas.js';
import { pack, unpackJson } from './packing.js';
import type { SearchIndex } from './search-index.js';

export interface Version {
  readonly number: number;
  readonly seenAt: number;
  /** The key of the extractor and selectors that gave the content. */
  readonly extractor: string;
  readonly content: Content;
}

interface Row extends Omit<Version, 'content'>, Revision {
  readonly viewExtractor: string | null;
  readonly view: Uint8Array | null;
}

/** From the nearest version that is stored whole, back to the one that is wanted. */
const CHAIN = `SELECT number, seen_at AS seenAt, extractor, is_delta AS isDelta, content AS data,
    view_extractor AS viewExtractor, view
  FROM versions WHERE page_id = ?1 AND number BETWEEN ?2 AND
    (SELECT number FROM versions WHERE page_id = ?1 AND number >= ?2 AND NOT is_delta ORDER BY number LIMIT 1)
  ORDER BY number DESC`;

/**
 * A version is a fact: its content, as it was read when it was stored.
 * Its view is the same page as later rules or a later extractor read it. A view is last set while its version is the latest.
 */
export class Versions extends Repository {
  constructor(
    db: Database,
    private readonly search: SearchIndex,
  ) {
    super(db);
  }

  get(page: PageId, number: number): Version | undefined {
    return this.#read(page, number, 'fact');
  }

  view(page: PageId, number: number): Version | undefined {
    return this.#read(page, number, 'view');
  }

  /** Undefined for a version that was read without any, or that is of format 1. */
  selectors(page: PageId, number: number): Selectors | undefined {
    const sql = 'SELECT selectors FROM versions WHERE page_id = ? AND number = ?';
    return this.db.json<Selectors | null>(sql, page, number) ?? undefined;
  }

  /** The versions that are kept, oldest first. */
  list(page: PageId): Pick<Version, 'number' | 'seenAt'>[] {
    return this.db.all('SELECT number, seen_at AS seenAt FROM versions WHERE page_id = ? ORDER BY number', page);
  }

  /** The view of the latest version. */
  latestContent(page: PageId): Content | undefined {
    return this.view(page, this.db.value('SELECT max(number) FROM versions WHERE page_id = ?', page))?.content;
  }

  /** Content that knows which of a version's regions are the site's template. A view under a content rule does not. */
  templateHolder(page: PageId, number: number): Content | undefined {
    const view = this.view(page, number)?.content;
    return view?.margins?.length ? view : this.get(page, number)?.content;
  }

  /** Of the oldest version that is kept. */
  earliestSize(page: PageId): Size {
    const sql = 'SELECT number, size FROM versions WHERE page_id = ? ORDER BY number LIMIT 1';
    const { number = 0, size } = this.db.get<{ number: number; size: string | null }>(sql, page) ?? {};
    return size ? JSON.parse(size) : sizeOf(this.get(page, number)?.content.blocks ?? []);
  }

  /** The bytes that a page's latest version takes, or 0 if it has none. Nothing is unpacked. */
  packedSize(page: PageId): number {
    const sql = 'SELECT length(content) FROM versions WHERE page_id = ? ORDER BY number DESC LIMIT 1';
    return this.db.value<number | undefined>(sql, page) ?? 0;
  }

  /** Stores a page's next version, or corrects its first and only one. `packed` is its content, if that is packed already. */
  put(page: PageId, version: Version, selectors?: Selectors, packed: Uint8Array = pack(version.content)): void {
    const { number, seenAt, extractor, content } = version;
    if (!staysWhole(number - 1)) this.#shrink(page, number - 1, unpackJson(packed));
    const row = { pageId: page, number, seenAt, extractor, content: packed };
    this.db.put('versions', { ...row, selectors: selectors ? JSON.stringify(selectors) : null });
    this.search.set(page, content);
  }

  /** For the latest version. */
  setView(page: PageId, { number, extractor, content }: Omit<Version, 'seenAt'>): void {
    const old = this.latestContent(page) as Content;
    if (old.title !== content.title || textOf(old.blocks) !== textOf(content.blocks)) this.search.set(page, content);
    const [fact, view] = [this.#wholeJson(page, number) as string, JSON.stringify(content)];
    const sql = 'UPDATE versions SET view_extractor = ?, view = ? WHERE page_id = ? AND number = ?';
    this.db.run(sql, extractor, view === fact ? null : deltaOf(fact, view), page, number);
  }

  /** Puts each page's latest version into the search index, with one page in memory at a time. */
  indexAll(): void {
    for (const page of this.db.column<PageId>('SELECT DISTINCT page_id FROM versions ORDER BY page_id')) {
      this.search.set(page, this.latestContent(page) as Content);
      this.search.flush();
    }
  }

  /** Keeps so many versions of one page, or of each. */
  keepLatest(count: number, page?: PageId): void {
    this.#dropWhere('later.number >= versions.number + ?', count, page);
  }

  dropReplacedBefore(time: number, page?: PageId): void {
    this.#dropWhere('later.number > versions.number AND later.seen_at < ?', time, page);
  }

  #read(page: PageId, number: number, kind: 'fact' | 'view'): Version | undefined {
    const chain = this.db.all<Row>(CHAIN, page, number);
    const row = chain.at(-1);
    if (row?.number !== number) return undefined;
    const { seenAt, extractor, viewExtractor, view } = row;
    const fact = oldestOf(chain) as string;
    if (kind === 'fact') return { number, seenAt, extractor, content: JSON.parse(fact) };
    const content = JSON.parse(view ? patched(fact, view) : fact);
    return { number, seenAt, extractor: viewExtractor ?? extractor, content };
  }

  #wholeJson(page: PageId, number: number): string | undefined {
    const sql = 'SELECT content FROM versions WHERE page_id = ? AND number = ?';
    const packed = this.db.value<Uint8Array | undefined>(sql, page, number);
    return packed && unpackJson(packed);
  }

  /** The row is replaced and not updated, since SQLite would leave the room that it frees unused. */
  #shrink(page: PageId, number: number, next: string): void {
    const json = this.#wholeJson(page, number);
    if (json === undefined) return;
    const kept = 'page_id, number, seen_at, extractor, selectors, view_extractor, view';
    const sql = `INSERT OR REPLACE INTO versions (${kept}, is_delta, content, size)
      SELECT ${kept}, 1, ?, ? FROM versions WHERE page_id = ? AND number = ?`;
    const size = JSON.stringify(sizeOf((JSON.parse(json) as Content).blocks));
    this.db.run(sql, deltaOf(next, json), size, page, number);
  }

  /** Only the oldest versions may go, since each delta needs all the versions after it. */
  #dropWhere(condition: string, value: number, page: PageId | undefined): void {
    const [ofPage, pages] = page === undefined ? ['', []] : ['AND page_id = ?', [page]];
    const isExpired = `EXISTS (SELECT 1 FROM versions AS later WHERE later.page_id = versions.page_id AND ${condition})`;
    this.db.run(`DELETE FROM versions WHERE ${isExpired} ${ofPage}`, value, ...pages);
    const oldest = 'SELECT min(number) FROM versions WHERE versions.page_id = version_snapshots.page_id';
    this.db.run(`DELETE FROM version_snapshots WHERE number < (${oldest}) ${ofPage}`, ...pages);
  }
}

import type { Content } from '../model/block.js';
import type { PageId } from '../model/page.js';
import { Repository } from './database.js';
import { pack, unpack } from './packing.js';
import { SearchIndex } from './search-index.js';

export interface Version {
  readonly number: number;
  readonly seenAt: number;
  /** The key of the extractor and rules that gave the content. */
  readonly extractor: string;
  readonly content: Content;
}

const unpackAny = <Value>(packed: Uint8Array | undefined): Value | undefined => packed && unpack<Value>(packed);

export class Versions extends Repository {
  readonly #search = new SearchIndex(this.db);

  get(page: PageId, number: number): Version | undefined {
    const sql = 'SELECT number, seen_at AS seenAt, extractor, content FROM versions WHERE page_id = ? AND number = ?';
    const row = this.db.get<Omit<Version, 'content'> & { content: Uint8Array }>(sql, page, number);
    return row && { ...row, content: unpack(row.content) };
  }

  /** The versions that are kept, oldest first. */
  list(page: PageId): Pick<Version, 'number' | 'seenAt'>[] {
    return this.db.all('SELECT number, seen_at AS seenAt FROM versions WHERE page_id = ? ORDER BY number', page);
  }

  latestContent(page: PageId): Content | undefined {
    return unpackAny(
      this.db.value('SELECT content FROM versions WHERE page_id = ? ORDER BY number DESC LIMIT 1', page),
    );
  }

  /** The content of the oldest version that is kept. */
  earliestContent(page: PageId): Content | undefined {
    return unpackAny(this.db.value('SELECT content FROM versions WHERE page_id = ? ORDER BY number LIMIT 1', page));
  }

  /** Stores a page's latest version. It takes the place of one with the same number, as when that is read under other rules. */
  put(page: PageId, { number, seenAt, extractor, content }: Version): void {
    this.db.put('versions', { pageId: page, number, seenAt, extractor, content: pack(content) });
    this.#search.set(page, content);
  }

  /** Keeps so many versions of one page, or of each. */
  keepLatest(count: number, page?: PageId): void {
    this.#dropWhere('later.number >= versions.number + ?', count, page);
  }

  dropReplacedBefore(time: number, page?: PageId): void {
    this.#dropWhere('later.number > versions.number AND later.seen_at < ?', time, page);
  }

  #dropWhere(condition: string, value: number, page: PageId | undefined): void {
    const sql = `DELETE FROM versions WHERE EXISTS
      (SELECT 1 FROM versions AS later WHERE later.page_id = versions.page_id AND ${condition})`;
    if (page === undefined) this.db.run(sql, value);
    else this.db.run(`${sql} AND page_id = ?`, value, page);
  }
}

/** The text of pages that a topic has learned from, but that have no version: examples, and pages below the floor. */
export class Excerpts extends Repository {
  get(url: string): string | undefined {
    return unpackAny(this.db.value('SELECT text FROM excerpts WHERE url = ?', url));
  }

  set(url: string, text: string): void {
    this.db.put('excerpts', { url, text: pack(text) });
  }
}

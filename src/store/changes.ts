import type { StoredDiff } from '../model/change.js';
import type { ChangeKind, PageId } from '../model/page.js';
import type { Among, HoldersId } from '../model/watch.js';
import { type Database, Repository } from './database.js';
import { among } from './holders.js';
import { pack, unpack } from './packing.js';
import type { WatchRows } from './watches.js';

export interface Change {
  readonly at: number;
  readonly kind: ChangeKind;
  /** The page's version once the change was seen. */
  readonly version: number;
  /** As it was found, with both sides read under the rules of the time. */
  readonly diff: StoredDiff | null;
}

export interface ChangeRow extends Change {
  readonly url: string;
  readonly title: string | null;
  /** The names of the watches that hold the page. */
  readonly watches: readonly string[];
}

type Packed = Omit<ChangeRow, 'diff' | 'watches'> & { diff: Uint8Array | null; holders: HoldersId };

const SELECT =
  'SELECT url, title, at, kind, changes.version, diff, holders FROM changes JOIN pages ON pages.id = page_id';

export class Changes extends Repository {
  constructor(
    db: Database,
    private readonly watches: WatchRows,
  ) {
    super(db);
  }

  add(page: PageId, { at, kind, version, diff }: Change, impact: number | undefined): void {
    this.db.put('changes', { pageId: page, at, kind, version, diff: diff && pack(diff), impact: impact ?? null });
  }

  /** Drops the changes of one page, or of all. */
  dropBefore(time: number, page?: PageId): void {
    if (page === undefined) this.db.run('DELETE FROM changes WHERE at < ?', time);
    else this.db.run('DELETE FROM changes WHERE page_id = ? AND at < ?', page, time);
  }

  /** Oldest first. */
  *since(time: number, sets?: Among): Generator<ChangeRow> {
    const [isHeld, held] = among(sets);
    for (const row of this.db.iterate<Packed>(
      `${SELECT} WHERE at >= ? AND ${isHeld} ORDER BY at, changes.id`,
      time,
      held,
    ))
      yield this.#unpacked(row);
  }

  /** Newest first. */
  latest(count: number, { offset = 0, since = 0 } = {}, sets?: Among): ChangeRow[] {
    const [isHeld, held] = among(sets);
    const sql = `${SELECT} WHERE at >= ? AND ${isHeld} ORDER BY at DESC, changes.id DESC LIMIT ? OFFSET ?`;
    return this.db.all<Packed>(sql, since, held, count, offset).map((row) => this.#unpacked(row));
  }

  countSince(time: number, sets?: Among): number {
    const [isHeld, held] = among(sets);
    const tables = sets ? 'changes JOIN pages ON pages.id = page_id' : 'changes';
    return this.db.value(`SELECT count(*) FROM ${tables} WHERE at >= ? AND ${isHeld}`, time, held);
  }

  /** The time of the latest change among each set of holders. */
  latestByHolders(): [holders: HoldersId, at: number][] {
    return this.db.json(`SELECT json_group_array(json_array(holders, at)) FROM
      (SELECT holders, max(at) AS at FROM changes CROSS JOIN pages ON pages.id = page_id GROUP BY holders)`);
  }

  wasRestoredSince(page: PageId, time: number): boolean {
    return this.db.has("SELECT 1 FROM changes WHERE page_id = ? AND kind = 'restored' AND at >= ?", page, time);
  }

  /** How far each of a page's latest changes moved the search results. */
  impactsOf(page: PageId): number[] {
    const sql = 'SELECT impact FROM changes WHERE page_id = ? AND impact IS NOT NULL ORDER BY id DESC LIMIT 20';
    return this.db.column(sql, page);
  }

  /** The change from the previous version to this one. */
  leadingTo(page: PageId, version: number): ChangeRow | undefined {
    const sql = `${SELECT} WHERE page_id = ? AND changes.version = ? AND diff IS NOT NULL`;
    const row = this.db.get<Packed>(sql, page, version);
    return row && this.#unpacked(row);
  }

  #unpacked({ holders, ...row }: Packed): ChangeRow {
    return { ...row, diff: row.diff && unpack<StoredDiff>(row.diff), watches: this.watches.namesOf({ holders }) };
  }
}

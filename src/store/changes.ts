import type { Diff } from '../model/change.js';
import type { ChangeKind, PageId } from '../model/page.js';
import type { Among, HoldersId } from '../model/watch.js';
import { type Database, Repository, type SqlValue } from './database.js';
import { among } from './holders.js';
import { pack, unpack } from './packing.js';
import type { WatchRows } from './watches.js';

export interface Change {
  readonly at: number;
  readonly kind: ChangeKind;
  /** The page's version once the change was seen. */
  readonly version: number;
  /** As it was found, with both sides read under the rules of the time. */
  readonly diff: Diff | null;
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

/** The changes that have been read: all up to a time, those of some pages up to a later one, and single ones. */
export interface ReadChanges {
  readonly until: number;
  readonly byHolders: readonly (readonly [holders: HoldersId, until: number])[];
  readonly changes: readonly (readonly [at: number, url: string])[];
}

/** Defines `unread`, the ids and holders of such changes since some time, and gives the values for that. */
function withUnread({ until, byHolders, changes }: ReadChanges, since: number, sets: Among): [string, ...SqlValue[]] {
  const [isHeld, held] = among(sets);
  const single = `SELECT changes.id FROM json_each(?) CROSS JOIN pages ON url = value ->> 1
    CROSS JOIN changes ON page_id = pages.id AND at = value ->> 0`;
  const sql = `WITH marks (marked, until) AS MATERIALIZED (SELECT CAST(value ->> 0 AS INTEGER), value ->> 1 FROM json_each(?)),
    unread AS (SELECT changes.id, at, holders FROM changes CROSS JOIN pages ON pages.id = page_id LEFT JOIN marks ON marked = holders
      WHERE at >= ? AND at > coalesce(until, 0) AND ${isHeld} AND changes.id NOT IN (${single}))`;
  return [sql, JSON.stringify(byHolders), Math.max(since, until + 1), held, JSON.stringify(changes)];
}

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

  /** Newest first. */
  latestUnread(read: ReadChanges, count: number, { offset = 0, since = 0 } = {}, sets?: Among): ChangeRow[] {
    const [unread, ...values] = withUnread(read, since, sets);
    const sql = `${unread} ${SELECT} WHERE changes.id IN (SELECT id FROM unread ORDER BY at DESC, id DESC LIMIT ? OFFSET ?)
      ORDER BY at DESC, changes.id DESC`;
    return this.db.all<Packed>(sql, ...values, count, offset).map((row) => this.#unpacked(row));
  }

  countUnread(read: ReadChanges, since = 0, sets?: Among): { holders: HoldersId; count: number }[] {
    const [unread, ...values] = withUnread(read, since, sets);
    return this.db.all(`${unread} SELECT holders, count(*) AS count FROM unread GROUP BY holders`, ...values);
  }

  /** When a page came back after it had been removed. */
  restorationsOf(page: PageId): number[] {
    return this.db.column("SELECT at FROM changes WHERE page_id = ? AND kind = 'restored'", page);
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
    return { ...row, diff: row.diff && unpack<Diff>(row.diff), watches: this.watches.namesOf({ holders }) };
  }
}

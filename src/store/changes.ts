import type { StoredDiff } from '../model/change.js';
import type { ChangeKind, PageId } from '../model/page.js';
import type { Among, HoldersId } from '../model/watch.js';
import { type Database, Repository, type SqlValue } from './database.js';
import { among } from './holders.js';
import { pack, unpack } from './packing.js';
import { type PageRow, WITH_CONTENT } from './pages.js';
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
  /** Shared by the changes that are one edit on several pages. */
  readonly group: string | null;
  /** On the `added` change of a page that moved. */
  readonly movedFrom: string | null;
  /** On its `removed` change. */
  readonly movedTo: string | null;
  /** Set on both if its text was edited too. */
  readonly movedAndEdited?: true;
}

export type ChangeId = number;

/** An `added` or `removed` change that may be one half of a move. */
export interface Unmoved {
  readonly id: ChangeId;
  readonly page: PageId;
}

type Packed = Pick<ChangeRow, 'url' | 'title' | 'at' | 'kind' | 'version' | 'group'> & {
  diff: Uint8Array | null;
  holders: HoldersId;
  moved: string | null;
  isEdited: 0 | 1;
};

/** So many of the latest added or removed pages are searched for the other half of a move, and so many of them read. */
const [SEARCHED, READ] = [5000, 20];

const SELECT = `SELECT url, title, at, kind, changes.version, diff, holders, edit_group AS "group", moved, is_edited AS isEdited
  FROM changes JOIN pages ON pages.id = page_id`;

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

  add(page: PageId, { at, kind, version, diff }: Change, impact?: number, edit?: string): ChangeId {
    const sql = 'INSERT INTO changes (page_id, at, kind, version, diff, impact, edit) VALUES (?, ?, ?, ?, ?, ?, ?)';
    return this.db.run(sql, page, at, kind, version, diff && pack(diff), impact ?? null, edit ?? null);
  }

  get(id: ChangeId): ChangeRow {
    return this.#unpacked(this.db.get(`${SELECT} WHERE changes.id = ?`, id) as Packed);
  }

  /** The latest change with the same edit on another page, unless this page has had that edit since its group began. */
  sameEdit(edit: string, page: PageId, since: number): { id: ChangeId; group: string | null } | undefined {
    const sql = `SELECT id, edit_group AS "group" FROM (SELECT * FROM changes WHERE edit = ?1 ORDER BY id DESC LIMIT 1) AS latest
      WHERE at >= ?3 AND page_id != ?2 AND NOT EXISTS
        (SELECT 1 FROM changes INDEXED BY changes_by_page WHERE page_id = ?2 AND edit_group = latest.edit_group)`;
    return this.db.get(sql, edit, page, since);
  }

  setGroup(id: ChangeId, editGroup: string): void {
    this.db.update('changes', id, { editGroup });
  }

  /** Of pages that are still there (`added`) or still away (`removed`), those with a page's title or a redirect to or from it. */
  unmoved(kind: 'added' | 'removed', other: Pick<PageRow, 'id' | 'title' | 'sameAs'>, since: number): Unmoved[] {
    const sql = `SELECT latest.id, page_id AS page FROM
        (SELECT id, page_id, at FROM changes WHERE moved IS NULL AND kind != 'changed' AND kind = ?1 ORDER BY id DESC LIMIT ${SEARCHED}) AS latest
      CROSS JOIN pages ON pages.id = page_id
      WHERE at >= ?2 AND ${WITH_CONTENT} = (?1 = 'added') AND pages.id != ?3 AND (same_as = ?3 OR pages.id = ?4 OR title = ?5)
      ORDER BY coalesce(same_as = ?3, 0) OR coalesce(pages.id = ?4, 0) DESC, latest.id DESC LIMIT ${READ}`;
    return this.db.all(sql, kind, since, other.id, other.sameAs, other.title);
  }

  /** The other changes that are one event with a page's change, each as its time and its page's URL. */
  othersOfEvent(page: PageId, at: number): [at: number, url: string][] {
    const sql = `WITH own AS (SELECT * FROM changes WHERE page_id = ?1 AND at = ?2)
      SELECT json_group_array(json_array(at, url)) FROM (
        SELECT other.at, other.page_id FROM own CROSS JOIN changes AS other ON other.edit = own.edit AND other.edit_group = own.edit_group
        UNION SELECT other.at, other.page_id FROM own CROSS JOIN pages ON url = own.moved
          CROSS JOIN changes AS other ON other.page_id = pages.id AND other.moved = (SELECT url FROM pages WHERE id = ?1)
      ) CROSS JOIN pages ON pages.id = page_id`;
    return this.db.json(sql, page, at);
  }

  setMoved(id: ChangeId, moved: string, isEdited: boolean): void {
    this.db.update('changes', id, { moved, isEdited: Number(isEdited) });
  }

  hasSince(page: PageId, kind: ChangeKind, time: number): boolean {
    return this.db.has('SELECT 1 FROM changes WHERE page_id = ? AND kind = ? AND at >= ?', page, kind, time);
  }

  /** Drops the changes of one page, or of all. */
  dropBefore(time: number, page?: PageId): void {
    if (page === undefined) this.db.run('DELETE FROM changes WHERE at < ?', time);
    else this.db.run('DELETE FROM changes WHERE page_id = ? AND at < ?', page, time);
  }

  /** Oldest first. The `joined` changes are those in a group or a move. */
  *since(time: number, sets?: Among, which: 'all' | 'joined' = 'all'): Generator<ChangeRow> {
    const [isHeld, held] = among(sets);
    const isWanted = which === 'all' ? 'TRUE' : 'coalesce(edit_group, moved) IS NOT NULL';
    const sql = `${SELECT} WHERE at >= ? AND ${isHeld} AND ${isWanted} ORDER BY at, changes.id`;
    for (const row of this.db.iterate<Packed>(sql, time, held)) yield this.#unpacked(row);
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

  #unpacked({ holders, moved, isEdited, ...row }: Packed): ChangeRow {
    return {
      ...row,
      diff: row.diff && unpack<StoredDiff>(row.diff),
      watches: this.watches.namesOf({ holders }),
      movedFrom: row.kind === 'added' ? moved : null,
      movedTo: row.kind === 'removed' ? moved : null,
      ...(isEdited && { movedAndEdited: true }),
    };
  }
}

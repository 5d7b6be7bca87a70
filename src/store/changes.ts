import type { StoredDiff } from '../model/change.js';
import type { ChangeKind, PageId } from '../model/page.js';
import { Repository } from './database.js';
import { pack, unpack } from './packing.js';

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
}

type Packed = Omit<ChangeRow, 'diff'> & { diff: Uint8Array | null };

const SELECT = 'SELECT url, title, at, kind, changes.version, diff FROM changes JOIN pages ON pages.id = page_id';
const unpacked = (row: Packed): ChangeRow => ({ ...row, diff: row.diff && unpack<StoredDiff>(row.diff) });

export class Changes extends Repository {
  add(page: PageId, { at, kind, version, diff }: Change, impact: number | undefined): void {
    this.db.put('changes', { pageId: page, at, kind, version, diff: diff && pack(diff), impact: impact ?? null });
  }

  /** Drops the changes of one page, or of all. */
  dropBefore(time: number, page?: PageId): void {
    if (page === undefined) this.db.run('DELETE FROM changes WHERE at < ?', time);
    else this.db.run('DELETE FROM changes WHERE page_id = ? AND at < ?', page, time);
  }

  /** Oldest first. */
  *since(time: number): Generator<ChangeRow> {
    for (const row of this.db.iterate<Packed>(`${SELECT} WHERE at >= ? ORDER BY at, changes.id`, time))
      yield unpacked(row);
  }

  /** Newest first. */
  latest(count: number, { offset = 0, since = 0 } = {}): ChangeRow[] {
    const sql = `${SELECT} WHERE at >= ? ORDER BY at DESC, changes.id DESC LIMIT ? OFFSET ?`;
    return this.db.all<Packed>(sql, since, count, offset).map(unpacked);
  }

  countSince(time: number): number {
    return this.db.value('SELECT count(*) FROM changes WHERE at >= ?', time);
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
    return row && unpacked(row);
  }
}

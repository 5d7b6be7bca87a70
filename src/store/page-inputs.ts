import type { Inputs } from '../model/inputs.js';
import type { HostId, PageId, Via } from '../model/page.js';
import { Repository } from './database.js';
import { pack, unpack } from './packing.js';
import { type PageStub, STUB_COLUMNS } from './pages.js';

export interface StoredInputs extends Inputs {
  /** A hash of the settings and rules that the page was read under. */
  readonly key: string;
  /** The `RECORDING` that made them. The first wrote none. */
  readonly recording?: number;
  /** Why its document cannot be read without a browser, as the end of the sentence "It …". */
  readonly unparsable?: string | undefined;
  /** All that is `unexplained` is that an input never answers alike. */
  readonly isUnsteady?: boolean | undefined;
  /** For so many more renders, revalidation is not tried. */
  readonly restsFor?: number | undefined;
}

export interface InputsRow {
  readonly inputs: StoredInputs;
  readonly drawnAt: number;
  /** How many there have been since the last render. */
  readonly revalidations: number;
}

const IN_DOUBT = "standing = 'in doubt' AND drawn_at >= ?";

const standingOf = (via: Via | undefined): string | null =>
  via === 'route' ? 'routed' : via === 'parse' ? 'parsed' : null;

/** What each page was last rendered from. */
export class PageInputs extends Repository {
  get(page: PageId): InputsRow | undefined {
    const sql = 'SELECT inputs, drawn_at AS drawnAt, revalidations FROM inputs WHERE page_id = ?';
    const row = this.db.get<Omit<InputsRow, 'inputs'> & { inputs: Uint8Array }>(sql, page);
    return row && { ...row, inputs: unpack(row.inputs) };
  }

  /** `unchecked` is the shortcut that the page was read by, if a failed check is to put it in doubt. */
  set(page: PageId, inputs: StoredInputs, unchecked: Via | undefined, now: number): void {
    this.db.put('inputs', { pageId: page, drawnAt: now, standing: standingOf(unchecked), inputs: pack(inputs) });
  }

  /** For inputs that say the same of the page, so the time of its render stands. */
  amend(page: PageId, inputs: StoredInputs): void {
    this.db.run('UPDATE inputs SET inputs = ? WHERE page_id = ?', pack(inputs), page);
  }

  forget(page: PageId): void {
    this.db.run('DELETE FROM inputs WHERE page_id = ?', page);
  }

  countRevalidation(page: PageId): void {
    this.db.run('UPDATE inputs SET revalidations = revalidations + 1 WHERE page_id = ?', page);
  }

  /** A host's pages that a shortcut has stored since some time are to be rendered again now, and the older ones at their next visit. */
  doubt(host: HostId, via: 'route' | 'parse', since: number): void {
    const UNCHECKED = 'standing = ? AND (SELECT host_id FROM pages WHERE id = page_id) = ?';
    const standing = standingOf(via);
    this.db.run(`UPDATE inputs SET standing = 'in doubt' WHERE ${UNCHECKED} AND drawn_at >= ?`, standing, host, since);
    this.db.run(`DELETE FROM inputs WHERE ${UNCHECKED}`, standing, host);
  }

  /** Pages that were stored earlier than `since` are left to their next visits, which report what differs. */
  inDoubt(since: number): PageStub[] {
    return this.db.all(`SELECT ${STUB_COLUMNS} FROM inputs CROSS JOIN pages ON id = page_id WHERE ${IN_DOUBT}`, since);
  }

  isInDoubt(page: PageId, since = 0): boolean {
    return this.db.has(`SELECT 1 FROM inputs WHERE page_id = ? AND ${IN_DOUBT}`, page, since);
  }
}

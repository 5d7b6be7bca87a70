import QuickLRU from 'quick-lru';
import type { HostId } from '../model/page.js';
import { hostOf, siteOf } from '../model/url.js';
import { Repository, type SqlValue } from './database.js';

export interface HostRow {
  readonly host: string;
  readonly site: string;
  readonly isPrivate: 0 | 1;
  readonly notBefore: number;
  readonly trouble: string | null;
}

export class Hosts extends Repository {
  /** A host keeps its id for ever, unless the transaction that added it fails. */
  readonly #ids = new QuickLRU<string, HostId>({ maxSize: 10_000 });
  /** What this writer last set. Every visit says again that its host answers, and whether it is private. */
  readonly #written = new QuickLRU<string, SqlValue>({ maxSize: 10_000 });

  find(host: string): HostId | undefined {
    const known = this.#ids.get(host);
    if (known !== undefined) return known;
    const id = this.db.value<HostId | undefined>('SELECT id FROM hosts WHERE host = ?', host);
    if (id !== undefined) this.#ids.set(host, id);
    return id;
  }

  /** Adds the host if it is new. */
  idFor(url: string): HostId {
    const host = hostOf(url);
    return this.find(host) ?? this.db.run('INSERT INTO hosts (host, site) VALUES (?, ?)', host, siteOf(url));
  }

  get(id: HostId): HostRow {
    const sql = 'SELECT host, site, is_private AS isPrivate, not_before AS notBefore, trouble FROM hosts WHERE id = ?';
    return this.db.get(sql, id) as HostRow;
  }

  namesOn(site: string): string[] {
    return this.db.column('SELECT host FROM hosts WHERE site = ?', site);
  }

  setPrivate(id: HostId, isPrivate: boolean): void {
    this.#set(id, 'is_private', Number(isPrivate));
  }

  setNotBefore(id: HostId, time: number): void {
    this.db.run('UPDATE hosts SET not_before = max(not_before, ?) WHERE id = ?', time, id);
  }

  setTrouble(id: HostId, trouble: string | null): void {
    this.#set(id, 'trouble', trouble);
  }

  /** Returns whether the host had any. */
  clearTrouble(id: HostId): boolean {
    if (this.#written.get(`trouble ${id}`) === null) return false;
    const hadTrouble = this.get(id).trouble !== null;
    this.setTrouble(id, null);
    return hadTrouble;
  }

  protected override dropCaches(): void {
    this.#ids.clear();
    this.#written.clear();
  }

  #set(id: HostId, column: 'is_private' | 'trouble', value: SqlValue): void {
    const key = `${column} ${id}`;
    if (this.#written.get(key) === value) return;
    this.db.run(`UPDATE hosts SET ${column} = ?1 WHERE id = ?2 AND ${column} IS NOT ?1`, value, id);
    this.#written.set(key, value);
  }
}

import type { HostId } from '../model/page.js';
import { Repository } from './database.js';

/** `robots` stands for the sitemaps that an origin's robots.txt names. */
export type SourceKind = 'range' | 'robots' | 'sitemap' | 'feed';

export interface NewSource {
  readonly url: string;
  readonly kind: SourceKind;
  readonly hostId: HostId;
  /** Its URL was guessed, so it is no error if nothing is there. */
  readonly isGuess: 0 | 1;
  /** The user gave it, or an index that lists it, as a seed. */
  readonly isSeed: 0 | 1;
  /** It may be on a private address. */
  readonly isVouched: 0 | 1;
  /** Indexes and redirects between it and a source that a page or robots.txt names. */
  readonly nesting: number;
}

export interface SourceRow extends NewSource {
  readonly id: number;
  readonly isDue: 0 | 1;
  readonly round: number;
  readonly readAt: number | null;
}

const ROWS = `SELECT id, url, kind, host_id AS hostId, is_guess AS isGuess, is_seed AS isSeed, is_vouched AS isVouched,
  nesting, is_due AS isDue, round, read_at AS readAt FROM sources`;

/** Where the linear sweep gets its pages. A source that is due is work that a resumed crawl takes up. */
export class Sources extends Repository {
  /** The crawl loop asks for due sources several times a visit. Only this writer makes one due, and it then clears this. */
  #isNoneDue = false;

  get(id: number): SourceRow {
    return this.db.get(`${ROWS} WHERE id = ?`, id) as SourceRow;
  }

  find(url: string): SourceRow | undefined {
    return this.db.get(`${ROWS} WHERE url = ?`, url);
  }

  /** A source that is there already keeps its row, and is read again if it has become a seed. */
  add({ url, kind, hostId, isGuess, isSeed, isVouched, nesting }: NewSource): SourceRow {
    const merge = `is_guess = min(is_guess, excluded.is_guess), is_seed = max(is_seed, excluded.is_seed),
      is_vouched = max(is_vouched, excluded.is_vouched), is_due = is_due OR excluded.is_seed > is_seed`;
    this.#isNoneDue = false;
    this.db.put('sources', { url, kind, hostId, isGuess, isSeed, isVouched, nesting }, merge);
    return this.find(url) as SourceRow;
  }

  /** Ids are dense. */
  count(): number {
    return this.db.value('SELECT coalesce(max(id), 0) FROM sources');
  }

  hasAtLeast(count: number, host: HostId, kind: SourceKind): boolean {
    if (this.count() < count) return false;
    return this.db.value<number>('SELECT count(*) FROM sources WHERE host_id = ? AND kind = ?', host, kind) >= count;
  }

  ranges(): SourceRow[] {
    return this.db.all(`${ROWS} WHERE kind = 'range' ORDER BY id`);
  }

  /** A due sitemap or feed on none of the given hosts. The one unread for longest goes first, so that none is left behind. */
  nextDue(busyHosts: readonly HostId[], onlySeedsOn: readonly HostId[]): SourceRow | undefined {
    if (this.#isNoneDue) return undefined;
    const sql = `${ROWS} WHERE is_due AND kind != 'range' 
      AND (is_seed OR host_id NOT IN (SELECT value FROM json_each(?)))
      AND host_id NOT IN (SELECT value FROM json_each(?)) ORDER BY read_at, id LIMIT 1`;
    const source = this.db.get<SourceRow>(sql, JSON.stringify(onlySeedsOn), JSON.stringify(busyHosts));
    this.#isNoneDue = !source && onlySeedsOn.length === 0 && busyHosts.length === 0;
    return source;
  }

  protected override dropCaches(): void {
    this.#isNoneDue = false;
  }

  setRead(id: number, now: number, hasFailed = false): void {
    this.db.run('UPDATE sources SET is_due = 0, read_at = ?, has_failed = ? WHERE id = ?', now, Number(hasFailed), id);
  }

  /** Makes a source due when the one that names it is read. That happens once in a round, so indexes that list each other end. */
  follow(id: number, parent: SourceRow): void {
    const sql = 'UPDATE sources SET is_due = 1, round = ?2, nesting = iif(nesting, ?3, 0) WHERE id = ?1 AND round < ?2';
    this.#isNoneDue = false;
    this.db.run(sql, id, parent.round, parent.nesting + 1);
  }

  retryFailed(): void {
    this.#isNoneDue = false;
    this.db.run('UPDATE sources SET is_due = 1, has_failed = 0 WHERE has_failed');
  }

  hasDueOn(hosts: readonly HostId[]): boolean {
    const sql = 'SELECT 1 FROM sources WHERE is_due AND host_id IN (SELECT value FROM json_each(?))';
    return this.db.has(sql, JSON.stringify(hosts));
  }

  makeDue(id: number): void {
    this.#isNoneDue = false;
    this.db.run('UPDATE sources SET is_due = 1 WHERE id = ?', id);
  }

  /** The hosts that have a source to expire, each with the time at which its stalest was read. */
  readBefore(until: number): [host: HostId, readAt: number][] {
    const sql = `SELECT json_group_array(json_array(host_id, at)) FROM (SELECT host_id, min(read_at) AS at FROM sources
      WHERE nesting = 0 AND read_at <= ? AND NOT is_due AND kind != 'range' GROUP BY +host_id)`;
    return this.db.json(sql, until);
  }

  /** Makes due what was read on a host up to a time. An index names its sitemaps again itself. */
  expire(host: HostId, until: number, now: number): void {
    const sql = `UPDATE sources SET is_due = 1, round = max(?, round + 1)
      WHERE nesting = 0 AND read_at <= ? AND NOT is_due AND kind != 'range' AND host_id = ?`;
    this.#isNoneDue = false;
    this.db.run(sql, now, until, host);
  }
}

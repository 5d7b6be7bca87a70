import type { HostId, PageId, PageState, SkipReason } from '../model/page.js';
import type { Address } from '../model/url.js';
import { type Among, HELD_BY_DEFAULT, type HoldersId, UNHELD } from '../model/watch.js';
import { columnOf, Repository, type SqlValue } from './database.js';
import { among } from './holders.js';

/** What can change about a page. The schema says what each field means. */
export interface PageFields {
  readonly holders: HoldersId;
  readonly isSeed: 0 | 1;
  readonly isVouched: 0 | 1;
  readonly foundOn: PageId | null;
  readonly depth: number;
  readonly state: PageState;
  readonly skipReason: SkipReason | null;
  readonly detail: string | null;
  readonly lastError: string | null;
  readonly sameAs: PageId | null;
  readonly httpStatus: number | null;
  readonly contentType: string | null;
  readonly hasText: 0 | 1;
  readonly title: string | null;
  readonly version: number;
  readonly fingerprint: string | null;
  readonly visitOrder: number | null;
  readonly visitedAt: number | null;
  readonly checkedAt: number | null;
  readonly changedAt: number | null;
  readonly nextVisitAt: number | null;
  readonly changeRate: number | null;
  readonly part: number | null;
  readonly weight: number | null;
  readonly planCause: string | null;
}

export interface PageRow extends Address, PageFields {
  readonly id: PageId;
  readonly hostId: HostId;
}

/** What the frontier and the scope need to know of a page. */
export type PageStub = Pick<PageRow, 'id' | 'hostId' | 'url' | 'state' | 'skipReason' | 'depth' | 'holders'>;

/** `isVouched` is missing where it was not read. */
export type LinkTarget = PageStub & Partial<Pick<PageRow, 'isVouched'>>;

/** A page that has no row yet. */
export interface NewPage extends Address, Pick<PageRow, 'hostId' | 'state' | 'skipReason' | 'holders'> {}

const selecting = (fields: string): string =>
  fields
    .split(' ')
    .map((field) => `pages.${columnOf(field)} AS ${field}`)
    .join(', ');

/** `hasContent` of model/page.ts, in SQL. */
export const WITH_CONTENT = "(state = 'ok' OR (state = 'file' AND has_text))";

export const STUB_COLUMNS = selecting('id hostId url state skipReason depth holders');
const ROW_COLUMNS = `${STUB_COLUMNS}, coalesce(request_url, url) AS requestUrl, ${selecting(
  'isSeed isVouched foundOn detail lastError sameAs httpStatus contentType hasText title version fingerprint visitOrder visitedAt checkedAt changedAt nextVisitAt changeRate part weight planCause',
)}`;
const BATCH = 1000;
const ROWS = `SELECT ${ROW_COLUMNS} FROM pages`;
const GET = `${ROWS} WHERE id = ?`;
const ADD = `INSERT INTO pages (id, url, request_url, host_id, state, skip_reason, holders, depth, found_on)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const ADD_ALL = `INSERT INTO pages (id, url, request_url, host_id, state, skip_reason, holders, depth, found_on, is_vouched)
  SELECT ? + key, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, ?, ?, ? FROM jsonb_each(?)`;
const FIND_ALL = `SELECT json_group_array(json_array(wanted.key, pages.id, host_id, state, skip_reason, depth, is_vouched, holders))
  FROM json_each(?) AS wanted CROSS JOIN pages ON url = wanted.value`;
const NEVER_SEEN = "(visit_order IS NULL OR (state IN ('queued', 'failed') AND version = 0))";
/** A page that no watch holds is not planned. If nothing is known of it, it is like any link out of the scope. */
const LET_GO = `UPDATE pages SET holders = 0, next_visit_at = NULL, part = NULL, weight = NULL, change_rate = NULL,
  plan_cause = NULL, last_error = NULL, state = iif(${NEVER_SEEN}, 'skipped', state),
  skip_reason = iif(${NEVER_SEEN}, ?, skip_reason), detail = iif(${NEVER_SEEN}, NULL, detail),
  same_as = iif(${NEVER_SEEN}, NULL, same_as), visit_order = iif(${NEVER_SEEN}, NULL, visit_order)`;

export class Pages extends Repository {
  /** A JSON list. It is kept because finding the seeds takes a pass over every page. */
  #seedIds: string | undefined;
  #highestId = 0;

  get(id: PageId): PageRow {
    return this.db.get(GET, id) as PageRow;
  }

  find(url: string): PageStub | undefined {
    return this.db.get(`SELECT ${STUB_COLUMNS} FROM pages WHERE url = ?`, url);
  }

  /** The page of each URL, where there is one. */
  findAll(urls: readonly string[]): (LinkTarget | undefined)[] {
    type Found = [number, PageId, HostId, PageState, SkipReason | null, number, 0 | 1, HoldersId];
    const rows = this.db.json<Found[]>(FIND_ALL, JSON.stringify(urls));
    const pages = new Array<LinkTarget | undefined>(urls.length);
    for (const [index, id, hostId, state, skipReason, depth, isVouched, holders] of rows)
      pages[index] = { id, hostId, url: urls[index] as string, state, skipReason, depth, isVouched, holders };
    return pages;
  }

  findByFingerprint(fingerprint: string): PageRow | undefined {
    return this.db.get(`${ROWS} WHERE fingerprint = ? AND state = 'ok'`, fingerprint);
  }

  add({ url, requestUrl }: Address, page: Omit<PageStub, 'id' | 'url'>, foundOn: PageId | null): PageStub {
    const { hostId, state, skipReason, depth, holders = HELD_BY_DEFAULT } = page;
    const [id, spelling] = [this.#nextId(), requestUrl === url ? null : requestUrl];
    this.db.run(ADD, id, url, spelling, hostId, state, skipReason, holders, depth, foundOn);
    return { ...page, id, url, holders };
  }

  /** Adds the pages that one page links to. One statement for them all is several times faster than one for each. */
  addAll(pages: readonly NewPage[], shared: Pick<PageFields, 'depth' | 'foundOn' | 'isVouched'>): LinkTarget[] {
    if (pages.length === 0) return [];
    const { depth, foundOn, isVouched } = shared;
    const rows = pages.map(({ url, requestUrl, hostId, state, skipReason, holders }) => [
      url,
      requestUrl === url ? null : requestUrl,
      hostId,
      state,
      skipReason,
      holders,
    ]);
    const firstId = this.#nextId();
    this.db.run(ADD_ALL, firstId, depth, foundOn, isVouched, JSON.stringify(rows));
    return pages.map(({ hostId, url, state, skipReason, holders }, index) => ({
      holders,
      id: firstId + index,
      hostId,
      url,
      state,
      skipReason,
      depth,
      isVouched,
    }));
  }

  update(id: PageId, fields: Partial<PageFields>): void {
    if ('isSeed' in fields) this.#seedIds = undefined;
    this.db.update('pages', id, fields);
  }

  /** Call it before pages are deleted. A running strategy still knows their ids, so no new page may get one. */
  retireIds(): void {
    this.#highestId = this.#nextId() - 1;
  }

  /** Takes a page from its last watch. */
  letGo(id: PageId, reason: SkipReason): void {
    this.db.run(`${LET_GO} WHERE id = ?`, reason, id);
  }

  /** Gives all the pages of one set of watches to another, which may be empty. */
  handOver(from: HoldersId, to: HoldersId): void {
    if (to === UNHELD) this.db.run(`${LET_GO} WHERE holders = ?`, 'out-of-scope', from);
    else this.db.run('UPDATE pages SET holders = ? WHERE holders = ?', to, from);
  }

  /** Takes the URLs that have been some watch's seeds, and are still seeds only if another watch has them. */
  unseed(urls: readonly string[]): void {
    this.#seedIds = undefined;
    const sql = `UPDATE pages SET is_seed = 0 WHERE url IN (SELECT value FROM json_each(?))
      AND url NOT IN (SELECT url FROM watch_seeds)`;
    this.db.run(sql, JSON.stringify(urls));
  }

  idsAmong(sets: Among): PageId[] {
    const [isHeld, held] = among(sets);
    return this.db.json(`SELECT json_group_array(id) FROM pages WHERE ${isHeld}`, held);
  }

  /** The hosts on which some of these pages are queued. */
  queuedHosts(sets: Among): HostId[] {
    const [isHeld, held] = among(sets);
    return this.db.column(
      `SELECT DISTINCT host_id FROM pages WHERE ${isHeld} AND next_visit_at IS NULL AND state = 'queued'`,
      held,
    );
  }

  vouchFor(ids: readonly PageId[]): void {
    if (ids.length === 0) return;
    const sql = 'UPDATE pages SET is_vouched = 1 WHERE id IN (SELECT value FROM json_each(?)) AND NOT is_vouched';
    this.db.run(sql, JSON.stringify(ids));
  }

  nextVisitOrder(): number {
    return this.db.value('SELECT coalesce(max(visit_order), 0) + 1 FROM pages WHERE visit_order IS NOT NULL');
  }

  hasEverStored(sets?: Among): boolean {
    const [isHeld, held] = among(sets);
    return this.db.has(`SELECT 1 FROM pages WHERE changed_at IS NOT NULL AND ${isHeld}`, held);
  }

  seeds(): PageStub[] {
    this.#seedIds ??= this.db.value<string>('SELECT json_group_array(id) FROM pages WHERE is_seed');
    const sql = `SELECT ${STUB_COLUMNS} FROM pages WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id`;
    return this.db.all(sql, this.#seedIds);
  }

  protected override dropCaches(): void {
    this.#seedIds = undefined;
  }

  hostsOf(ids: readonly PageId[]): Pick<PageRow, 'id' | 'hostId' | 'skipReason'>[] {
    const sql = `SELECT json_group_array(json_object('id', id, 'hostId', host_id, 'skipReason', skip_reason))
      FROM pages WHERE id IN (SELECT value FROM json_each(?))`;
    return this.db.json(sql, JSON.stringify(ids));
  }

  firstQueued(sets?: Among): PageId | undefined {
    const [isHeld, held] = among(sets);
    return this.db.value(`SELECT id FROM pages WHERE state = 'queued' AND ${isHeld} LIMIT 1`, held);
  }

  /** Both at once, because either takes a pass over every page. */
  seedsAndQueued(): { seeds: PageId[]; queued: PageId[] } {
    return this.db.json(
      `SELECT json_object('seeds', json_group_array(id) FILTER (WHERE is_seed),
         'queued', json_group_array(id) FILTER (WHERE state = 'queued')) FROM pages WHERE is_seed OR state = 'queued'`,
    );
  }

  /** How many of a host's pages failed for this reason at their latest visit. */
  countFailing(host: HostId, reason: string): number {
    return this.db.value('SELECT count(*) FROM pages WHERE host_id = ? AND last_error = ?', host, reason);
  }

  urlOf(id: PageId): string {
    return this.db.value('SELECT url FROM pages WHERE id = ?', id);
  }

  *depths(): Generator<[id: PageId, depth: number]> {
    const sql = `SELECT json_group_array(json_array(id, depth))
      FROM (SELECT id, depth FROM pages WHERE id > ? ORDER BY id LIMIT ${BATCH})`;
    for (let last: PageId | undefined = 0; last !== undefined; ) {
      const batch: [PageId, number][] = this.db.json(sql, last);
      yield* batch;
      last = batch.at(-1)?.[0];
    }
  }

  skippedFor(reason: SkipReason): Generator<PageRow> {
    return this.#inBatches(`skip_reason = '${reason}'`);
  }

  skippedOn(host: HostId, reason: SkipReason): PageRow[] {
    return this.db.all(`${ROWS} WHERE host_id = ? AND state = 'skipped' AND skip_reason = ?`, host, reason);
  }

  outOfScopeOn(site: string): (PageStub & Pick<PageRow, 'foundOn'>)[] {
    const sql = `SELECT ${STUB_COLUMNS}, found_on AS foundOn FROM hosts JOIN pages ON host_id = hosts.id
      WHERE site = ? AND state = 'skipped' AND skip_reason = 'out-of-scope'`;
    return this.db.all(sql, site);
  }

  /** Pages for checking a host's sign-in: its seed or else its first stored page, and the one checked most recently. */
  witnessesOn(host: HostId, except: PageId, sets?: Among): PageRow[] {
    const isHeld = '(?3 IS NULL OR holders IN (SELECT value FROM json_each(?3)))';
    const best = (order: string): string =>
      `(SELECT id FROM pages WHERE host_id = ?1 AND id != ?2 AND state = 'ok' AND ${isHeld} ORDER BY ${order} LIMIT 1)`;
    const ids = `${best('is_seed DESC, id')}, ${best('checked_at DESC')}`;
    return this.db.all(`${ROWS} WHERE id IN (${ids}) ORDER BY checked_at DESC`, host, except, among(sets)[1]);
  }

  storedIds(): Iterable<Pick<PageRow, 'id' | 'isSeed'>> {
    return this.db.iterate("SELECT id, is_seed AS isSeed FROM pages WHERE state = 'ok'");
  }

  /** The pages that have been visited, in the order of the crawl. */
  visited(sets?: Among): Generator<PageRow> {
    return sets ? this.#few(sets, 'visit_order NOT NULL', 'visit_order') : this.#inBatches('1', 'visitOrder');
  }

  unvisited(sets?: Among): Generator<PageRow> {
    return sets ? this.#few(sets, 'visit_order IS NULL', 'id') : this.#inBatches('visit_order IS NULL');
  }

  /** A small watch's pages are found through their index, without a pass over all the others. */
  *#few(sets: Among, condition: string, order: string): Generator<PageRow> {
    const [isHeld, held] = among(sets);
    const sql = `SELECT json_group_array(id ORDER BY ${order}) FROM pages INDEXED BY pages_by_holders WHERE ${isHeld} AND ${condition}`;
    for (const id of this.db.json<PageId[]>(sql, held)) {
      const page: PageRow | undefined = this.get(id);
      if (page) yield page;
    }
  }

  #nextId(): PageId {
    return Math.max(this.db.value<number>('SELECT coalesce(max(id), 0) FROM pages'), this.#highestId) + 1;
  }

  /** Reads in batches, so that memory stays flat and the caller may write between two pages. */
  *#inBatches(condition: string, key: 'id' | 'visitOrder' = 'id'): Generator<PageRow> {
    const column = columnOf(key);
    const sql = `${ROWS} WHERE ${column} > ? AND ${condition} ORDER BY ${column} LIMIT ${BATCH}`;
    for (let last: SqlValue | undefined = 0; last !== undefined; ) {
      const batch: PageRow[] = this.db.all(sql, last);
      yield* batch;
      last = batch.at(-1)?.[key];
    }
  }
}

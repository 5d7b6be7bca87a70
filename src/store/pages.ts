import type { HostId, PageId, PageState, SkipReason } from '../model/page.js';
import type { Address } from '../model/url.js';
import { columnOf, Repository, type SqlValue } from './database.js';

/** What can change about a page. The schema says what each field means. */
export interface PageFields {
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
export type PageStub = Pick<PageRow, 'id' | 'hostId' | 'url' | 'state' | 'skipReason' | 'depth'>;

/** `isVouched` is missing where it was not read. */
export type LinkTarget = PageStub & Partial<Pick<PageRow, 'isVouched'>>;

/** A page that has no row yet. */
export interface NewPage extends Address, Pick<PageRow, 'hostId' | 'state' | 'skipReason'> {}

const selecting = (fields: string): string =>
  fields
    .split(' ')
    .map((field) => `pages.${columnOf(field)} AS ${field}`)
    .join(', ');

export const STUB_COLUMNS = selecting('id hostId url state skipReason depth');
const ROW_COLUMNS = `${STUB_COLUMNS}, coalesce(request_url, url) AS requestUrl, ${selecting(
  'isSeed isVouched foundOn detail lastError sameAs httpStatus title version fingerprint visitOrder visitedAt checkedAt changedAt nextVisitAt changeRate part weight planCause',
)}`;
const BATCH = 1000;
const ROWS = `SELECT ${ROW_COLUMNS} FROM pages`;
const GET = `${ROWS} WHERE id = ?`;
const ADD = `INSERT INTO pages (url, request_url, host_id, state, skip_reason, depth, found_on)
  VALUES (?, ?, ?, ?, ?, ?, ?)`;
const ADD_ALL = `INSERT INTO pages (url, request_url, host_id, state, skip_reason, depth, found_on, is_vouched)
  SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, ?, ?, ? FROM jsonb_each(?)`;
const FIND_ALL = `SELECT json_group_array(json_array(wanted.key, pages.id, host_id, state, skip_reason, depth, is_vouched))
  FROM json_each(?) AS wanted CROSS JOIN pages ON url = wanted.value`;

export class Pages extends Repository {
  /** A JSON list. It is kept because finding the seeds takes a pass over every page. */
  #seedIds: string | undefined;

  get(id: PageId): PageRow {
    return this.db.get(GET, id) as PageRow;
  }

  find(url: string): PageStub | undefined {
    return this.db.get(`SELECT ${STUB_COLUMNS} FROM pages WHERE url = ?`, url);
  }

  /** The page of each URL, where there is one. */
  findAll(urls: readonly string[]): (LinkTarget | undefined)[] {
    type Found = [number, PageId, HostId, PageState, SkipReason | null, number, 0 | 1];
    const rows = this.db.json<Found[]>(FIND_ALL, JSON.stringify(urls));
    const pages = new Array<LinkTarget | undefined>(urls.length);
    for (const [index, id, hostId, state, skipReason, depth, isVouched] of rows)
      pages[index] = { id, hostId, url: urls[index] as string, state, skipReason, depth, isVouched };
    return pages;
  }

  findByFingerprint(fingerprint: string): PageRow | undefined {
    return this.db.get(`${ROWS} WHERE fingerprint = ? AND state = 'ok'`, fingerprint);
  }

  add({ url, requestUrl }: Address, page: Omit<PageStub, 'id' | 'url'>, foundOn: PageId | null): PageStub {
    const { hostId, state, skipReason, depth } = page;
    const id = this.db.run(ADD, url, requestUrl === url ? null : requestUrl, hostId, state, skipReason, depth, foundOn);
    return { ...page, id, url };
  }

  /** Adds the pages that one page links to. One statement for them all is several times faster than one for each. */
  addAll(pages: readonly NewPage[], shared: Pick<PageFields, 'depth' | 'foundOn' | 'isVouched'>): LinkTarget[] {
    if (pages.length === 0) return [];
    const { depth, foundOn, isVouched } = shared;
    const rows = pages.map(({ url, requestUrl, hostId, state, skipReason }) => [
      url,
      requestUrl === url ? null : requestUrl,
      hostId,
      state,
      skipReason,
    ]);
    // Each new row gets the highest id so far, plus one.
    const firstId = this.db.run(ADD_ALL, depth, foundOn, isVouched, JSON.stringify(rows)) - pages.length + 1;
    return pages.map(({ hostId, url, state, skipReason }, index) => ({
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

  vouchFor(ids: readonly PageId[]): void {
    if (ids.length === 0) return;
    const sql = 'UPDATE pages SET is_vouched = 1 WHERE id IN (SELECT value FROM json_each(?)) AND NOT is_vouched';
    this.db.run(sql, JSON.stringify(ids));
  }

  nextVisitOrder(): number {
    return this.db.value('SELECT coalesce(max(visit_order), 0) + 1 FROM pages WHERE visit_order IS NOT NULL');
  }

  hasEverStored(): boolean {
    return this.db.has('SELECT 1 FROM pages WHERE changed_at IS NOT NULL');
  }

  seeds(): PageStub[] {
    if (this.#seedIds === undefined || this.db.hasRolledBack)
      this.#seedIds = this.db.value<string>('SELECT json_group_array(id) FROM pages WHERE is_seed');
    const sql = `SELECT ${STUB_COLUMNS} FROM pages WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id`;
    return this.db.all(sql, this.#seedIds);
  }

  hostsOf(ids: readonly PageId[]): Pick<PageRow, 'id' | 'hostId' | 'skipReason'>[] {
    const sql = `SELECT json_group_array(json_object('id', id, 'hostId', host_id, 'skipReason', skip_reason))
      FROM pages WHERE id IN (SELECT value FROM json_each(?))`;
    return this.db.json(sql, JSON.stringify(ids));
  }

  firstQueued(): PageId | undefined {
    return this.db.value("SELECT id FROM pages WHERE state = 'queued' LIMIT 1");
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

  outOfScopeOn(site: string): PageStub[] {
    const sql = `SELECT ${STUB_COLUMNS} FROM hosts JOIN pages ON host_id = hosts.id
      WHERE site = ? AND state = 'skipped' AND skip_reason = 'out-of-scope'`;
    return this.db.all(sql, site);
  }

  /** Pages for checking a host's sign-in: its seed or else its first stored page, and the one checked most recently. */
  witnessesOn(host: HostId, except: PageId): PageRow[] {
    const best = (order: string): string =>
      `(SELECT id FROM pages WHERE host_id = ?1 AND id != ?2 AND state = 'ok' ORDER BY ${order} LIMIT 1)`;
    const ids = `${best('is_seed DESC, id')}, ${best('checked_at DESC')}`;
    return this.db.all(`${ROWS} WHERE id IN (${ids}) ORDER BY checked_at DESC`, host, except);
  }

  storedIds(): Iterable<Pick<PageRow, 'id' | 'isSeed'>> {
    return this.db.iterate("SELECT id, is_seed AS isSeed FROM pages WHERE state = 'ok'");
  }

  /** The pages that have been visited, in the order of the crawl. */
  visited(): Generator<PageRow> {
    return this.#inBatches('1', 'visitOrder');
  }

  unvisited(): Generator<PageRow> {
    return this.#inBatches('visit_order IS NULL');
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

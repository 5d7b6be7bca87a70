import type { HostId } from '../model/page.js';
import { DEFAULT_WATCH_ID, type HoldersId, type WatchId } from '../model/watch.js';
import { type Database, Repository } from './database.js';
import type { Holders } from './holders.js';

export interface WatchRow {
  readonly id: WatchId;
  readonly name: string;
  /** JSON: its seeds in settings.json, as a run last took them up. */
  readonly listedSeeds: string | null;
  readonly isFirstCrawl: 0 | 1;
}

export interface SeedRow {
  readonly watchId: WatchId;
  readonly url: string;
  readonly kind: 'typed' | 'range' | 'redirect';
}

const ROWS = 'SELECT id, name, listed_seeds AS listedSeeds, is_first_crawl AS isFirstCrawl FROM watches';
const SEEDS = 'SELECT watch_id AS watchId, url, kind FROM watch_seeds';

/** What runs have made of the watches in settings.json: their ids, seeds and hosts. */
export class WatchRows extends Repository {
  readonly #names = new Map<WatchId, string | undefined>();

  constructor(
    db: Database,
    private readonly holders: Holders,
  ) {
    super(db);
  }

  all(): WatchRow[] {
    return this.db.all(`${ROWS} ORDER BY id`);
  }

  /** Undefined for a watch that no run has seen yet. */
  find(name: string): WatchRow | undefined {
    return this.db.get(`${ROWS} WHERE name = ?`, name);
  }

  add(name: string): WatchId {
    return this.db.run('INSERT INTO watches (name) VALUES (?)', name);
  }

  update(id: WatchId, fields: Partial<Pick<WatchRow, 'listedSeeds' | 'isFirstCrawl'>>): void {
    this.db.update('watches', id, fields);
  }

  /** The pages that the watch of that name holds. */
  pagesOf(name: string): readonly HoldersId[] {
    const id = this.find(name)?.id;
    return id === undefined ? [] : this.holders.of(id);
  }

  namesOf({ holders }: { readonly holders: HoldersId }): string[] {
    return this.holders.holdings(holders).flatMap(([id]) => {
      if (!this.#names.has(id)) this.#names.set(id, this.db.value('SELECT name FROM watches WHERE id = ?', id));
      return this.#names.get(id) ?? [];
    });
  }

  /** In the order in which they were added. */
  seeds(watch: WatchId): SeedRow[] {
    return this.db.all(`${SEEDS} WHERE watch_id = ? ORDER BY rowid`, watch);
  }

  /** The watches that have this URL or range as a seed. */
  seededWith(url: string): WatchId[] {
    return this.db.column('SELECT watch_id FROM watch_seeds WHERE url = ?', url);
  }

  addSeed(seed: SeedRow): void {
    this.db.put('watch_seeds', { ...seed }, "kind = iif(excluded.kind = 'redirect', kind, excluded.kind)");
  }

  dropSeeds(watch: WatchId): void {
    this.db.run('DELETE FROM watch_seeds WHERE watch_id = ?', watch);
  }

  hosts(): [WatchId, HostId][] {
    return this.db.json('SELECT json_group_array(json_array(watch_id, host_id)) FROM watch_hosts');
  }

  hostsOf(watch: WatchId): HostId[] {
    return this.db.column('SELECT host_id FROM watch_hosts WHERE watch_id = ?', watch);
  }

  addHost(watchId: WatchId, hostId: HostId): void {
    this.db.put('watch_hosts', { watchId, hostId });
  }

  /** Forgets the hosts, and the health of the sites, on which a watch no longer holds a page. */
  pruneHosts(watch: WatchId): void {
    const held = 'SELECT host_id FROM pages WHERE holders IN (SELECT value FROM json_each(?2))';
    const sets = JSON.stringify(this.holders.of(watch));
    this.db.run(`DELETE FROM watch_hosts WHERE watch_id = ?1 AND host_id NOT IN (${held})`, watch, sets);
    const sites = 'SELECT site FROM watch_hosts JOIN hosts ON id = host_id WHERE watch_id = ?1';
    this.db.run(`DELETE FROM site_health WHERE watch_id = ?1 AND site NOT IN (${sites})`, watch);
  }

  /** Takes a watch that has no seeds and no pages. `default` keeps its row, as its id is fixed. */
  drop(id: WatchId): void {
    this.pruneHosts(id);
    if (id === DEFAULT_WATCH_ID) this.update(id, { listedSeeds: '[]', isFirstCrawl: 0 });
    else this.db.run('DELETE FROM watches WHERE id = ?', id);
    this.#names.delete(id);
  }
}

import type { PageId } from '../model/page.js';
import type { Among, HealthState, WatchId } from '../model/watch.js';
import { Repository } from './database.js';
import { among } from './holders.js';

export interface HealthRow {
  readonly watchId: WatchId;
  readonly site: string;
  readonly state: HealthState;
  readonly reason: string | null;
  readonly since: number;
  /** The state that the receivers last heard of. */
  readonly told: HealthState;
}

/** A watch's pages on one site. */
export interface SiteCounts {
  /** Those that have content, and the seeds that have never had any. */
  readonly pages: number;
  /** Of these, the ones whose latest visit failed or whose host is given up. */
  readonly failing: number;
  /** The pages that were removed of late. */
  readonly lost: number;
}

const ROWS = 'SELECT watch_id AS watchId, site, state, reason, since, told FROM site_health';
const HAS_CONTENT = "state IN ('ok', 'file')";
const ON_SITE = 'FROM pages CROSS JOIN hosts ON hosts.id = host_id WHERE site = ?';

export class SiteHealthRows extends Repository {
  all(): HealthRow[] {
    return this.db.all(ROWS);
  }

  get(watch: WatchId, site: string): HealthRow | undefined {
    return this.db.get(`${ROWS} WHERE watch_id = ? AND site = ?`, watch, site);
  }

  set(row: HealthRow): void {
    this.db.put('site_health', { ...row });
  }

  counts(sets: Among, site: string, lostSince: number): SiteCounts {
    const [isHeld, held] = among(sets);
    const counts = `(${HAS_CONTENT} OR (is_seed AND version = 0 AND state != 'redirected'))`;
    const fails = "(last_error NOT NULL OR trouble NOT NULL OR state IN ('failed', 'gone', 'skipped'))";
    const sql = `SELECT count(*) FILTER (WHERE ${counts}) AS pages, count(*) FILTER (WHERE ${counts} AND ${fails}) AS failing,
      count(*) FILTER (WHERE version > 0 AND NOT ${HAS_CONTENT} AND changed_at > ?) AS lost ${ON_SITE} AND ${isHeld}`;
    return this.db.get(sql, lostSince, site, held) as SiteCounts;
  }

  /** Some of a watch's stored pages on a site, picked at random. */
  sample(sets: Among, site: string, count: number): PageId[] {
    const [isHeld, held] = among(sets);
    const sql = `SELECT pages.id ${ON_SITE} AND ${isHeld} AND ${HAS_CONTENT} ORDER BY random() LIMIT ?`;
    return this.db.column(sql, site, held, count);
  }
}

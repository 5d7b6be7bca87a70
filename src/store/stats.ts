import { PAGE_STATES, type PageState, type SkipReason } from '../model/page.js';
import type { Among, HoldersId } from '../model/watch.js';
import { PROBLEM } from './catalogue.js';
import { Repository } from './database.js';
import { among } from './holders.js';

export type StateCounts = Record<PageState, number>;

export interface Tally {
  readonly pages: StateCounts;
  readonly skipped: Partial<Record<SkipReason, number>>;
  readonly sites: ReadonlyMap<string, StateCounts>;
}

/** The pages in one state, among one set of holders. */
export interface HeldCount {
  readonly holders: HoldersId;
  readonly state: PageState;
  readonly count: number;
  readonly lastVisitAt: number | null;
  readonly nextVisitAt: number | null;
}

export interface StoredPlan {
  readonly holders: HoldersId;
  readonly rate: number;
  readonly share: number;
  /** A rule's greatest interval, if that holds it. */
  readonly byRule: number | null;
  readonly hasFailed: boolean;
}

/** Its latest visit failed, or its host is given up. */
const FAILS = '(last_error NOT NULL OR host_id IN (SELECT id FROM hosts WHERE trouble NOT NULL))';

export const noPages = (): StateCounts => Object.fromEntries(PAGE_STATES.map((state) => [state, 0])) as StateCounts;

/** Figures about the whole storage. */
export class Stats extends Repository {
  pages(): Omit<Tally, 'sites'> {
    // Filtered counts need no sorting, so they take half as long as grouping.
    const counts = PAGE_STATES.map((state) => `'${state}', count(*) FILTER (WHERE state = '${state}')`);
    return {
      pages: this.db.json(`SELECT json_object(${counts.join(', ')}) FROM pages`),
      skipped: this.db.json(
        `SELECT json_group_object(skip_reason, count) FROM
           (SELECT skip_reason, count(*) AS count FROM pages WHERE state = 'skipped' AND skip_reason NOT NULL GROUP BY 1)`,
      ),
    };
  }

  storedPages(sets?: Among): number {
    const [isHeld, held] = among(sets);
    return this.db.value(`SELECT count(*) FROM pages WHERE state = 'ok' AND ${isHeld}`, held);
  }

  /** The files whose text is stored. */
  storedDocuments(sets?: Among): number {
    const [isHeld, held] = among(sets);
    return this.db.value(`SELECT count(*) FROM pages WHERE state = 'file' AND version > 0 AND ${isHeld}`, held);
  }

  pagesByHolders(): HeldCount[] {
    return this.db.all(`SELECT holders, state, count(*) AS count, max(visited_at) AS lastVisitAt,
      min(next_visit_at) AS nextVisitAt FROM pages NOT INDEXED WHERE holders != 0 GROUP BY holders, state`);
  }

  pagesBySite(sets?: Among): Tally {
    const [isHeld, held] = among(sets);
    const rows = this.db.all<{ site: string; state: PageState; reason: SkipReason | null; count: number }>(
      `SELECT site, state, reason, count FROM hosts JOIN
         (SELECT host_id, state, skip_reason AS reason, count(*) AS count FROM pages WHERE ${isHeld} GROUP BY host_id, state, skip_reason)
       ON host_id = hosts.id`,
      held,
    );
    const tally = { pages: noPages(), skipped: {} as Tally['skipped'], sites: new Map<string, StateCounts>() };
    for (const { site, state, reason, count } of rows) {
      const ofSite = tally.sites.get(site) ?? noPages();
      tally.sites.set(site, ofSite);
      ofSite[state] += count;
      tally.pages[state] += count;
      if (reason) tally.skipped[reason] = (tally.skipped[reason] ?? 0) + count;
    }
    return tally;
  }

  /** The sum of the watched pages' parts in the budget, and that of their parts times their weights. */
  claims(sets?: Among): { pages: number; total: number } {
    const [isHeld, held] = among(sets);
    const sql = `SELECT total(part) AS pages, total(part * weight) AS total FROM pages WHERE weight IS NOT NULL AND ${isHeld}`;
    return this.db.get(sql, held) as { pages: number; total: number };
  }

  /** The periods that the watched pages have waited since their last visits, up to one each. */
  periodsWaited(now: number, period: number, sets?: Among): number {
    const [isHeld, held] = among(sets);
    const sql = `SELECT total(part * min(max(? - visited_at, 0) * 1.0 / ?, 1)) FROM pages WHERE weight IS NOT NULL AND ${isHeld}`;
    return this.db.value(sql, now, period, held);
  }

  /** The chance that a stored page is still as it was last seen, averaged over the watched pages. It is 0 for one that fails. */
  freshness(now: number, sets?: Among): number | null {
    const [isHeld, held] = among(sets);
    const chance = `iif(${FAILS}, 0, exp(-change_rate * max(? - checked_at, 0)))`;
    return this.db.value(
      `SELECT avg(${chance}) FROM pages WHERE state = 'ok' AND change_rate NOT NULL AND ${isHeld}`,
      now,
      held,
    );
  }

  /** How one in `stride` of the stored, watched pages is planned. */
  plans(stride: number, sets?: Among): StoredPlan[] {
    const [isHeld, held] = among(sets);
    const rows = this.db.json<[HoldersId, number, number, number | null, number][]>(
      `SELECT json_group_array(json_array(holders, change_rate, part * weight,
         iif(plan_cause = 'greatest', max(next_visit_at - visited_at, 1), NULL), ${FAILS}))
       FROM pages NOT INDEXED WHERE id % ? = 0 AND state = 'ok' AND weight IS NOT NULL AND ${isHeld}`,
      stride,
      held,
    );
    return rows.map(([holders, rate, share, byRule, failed]) => ({
      holders,
      rate,
      share,
      byRule,
      hasFailed: failed > 0,
    }));
  }

  /** How many pages have a problem, for each site that has any. */
  problemsBySite(): Map<string, number> {
    return new Map(
      this.db.json<
        [string, number][]
      >(`SELECT json_group_array(json_array(site, count)) FROM (SELECT site, count(*) AS count
        FROM pages JOIN hosts ON hosts.id = host_id WHERE ${PROBLEM} IS NOT NULL GROUP BY site)`),
    );
  }

  /** The causes of failed pages, failed revisits and hosts given up, commonest first, each with the sum over all causes. */
  problems(count: number, sets?: Among): { reason: string; pages: number; example: string; total: number }[] {
    const [isHeld, held] = among(sets);
    return this.db.all(
      `SELECT ${PROBLEM} AS reason,
         count(*) AS pages, min(url) AS example, sum(count(*)) OVER () AS total
       FROM pages JOIN hosts ON hosts.id = host_id WHERE reason IS NOT NULL AND ${isHeld} GROUP BY reason ORDER BY 2 DESC LIMIT ?`,
      held,
      count,
    );
  }
}

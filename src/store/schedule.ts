import type { PageId } from '../model/page.js';
import type { Among, HoldersId } from '../model/watch.js';
import { Repository } from './database.js';
import { among } from './holders.js';
import { type PageStub, STUB_COLUMNS } from './pages.js';

export type DuePage = PageStub & { readonly at: number };

const BY_RULE = "FROM pages INDEXED BY pages_due_by_rule WHERE plan_cause = 'greatest'";

/** The watched pages, by when they are due. */
export class Schedule extends Repository {
  due(until: number, sets?: Among): PageStub[] {
    return this.#oldestFirst(sets, 'next_visit_at <= ?', until);
  }

  /** The pages whose latest visit failed. */
  failed(sets?: Among): PageStub[] {
    return this.#oldestFirst(sets, "state = 'failed' OR last_error IS NOT NULL");
  }

  /** When the first page of each set of holders falls due, soonest first. */
  firstDue(sets: readonly HoldersId[]): [holders: HoldersId, at: number][] {
    const sql = `SELECT json_group_array(json_array(value, at) ORDER BY at) FROM
      (SELECT value, (SELECT min(next_visit_at) FROM pages WHERE holders = value) AS at FROM json_each(?)) WHERE at NOT NULL`;
    return this.db.json(sql, JSON.stringify(sets));
  }

  /** One set's pages after `last`, in the order in which they fall due. It reads no other rows. */
  dueAfter(holders: HoldersId, last: Pick<DuePage, 'at' | 'id'>, until: number, count: number): DuePage[] {
    const SELECT = `SELECT ${STUB_COLUMNS}, next_visit_at AS at FROM pages WHERE holders = ?5 AND`;
    const sql = `SELECT * FROM (${SELECT} next_visit_at = ?1 AND id > ?2 ORDER BY id LIMIT ?4) UNION ALL
      SELECT * FROM (${SELECT} next_visit_at > ?1 AND next_visit_at <= ?3 ORDER BY next_visit_at, id LIMIT ?4) LIMIT ?4`;
    return this.db.all(sql, last.at, last.id, until, count, holders);
  }

  /** The pages whose rule's `maxInterval` is over. */
  dueByRule(until: number): PageStub[] {
    return this.db.all(`SELECT ${STUB_COLUMNS} ${BY_RULE} AND next_visit_at <= ?`, until);
  }

  nextByRuleAfter(time: number, sets?: Among): number | null {
    const [isHeld, held] = among(sets);
    return this.db.value(`SELECT min(next_visit_at) ${BY_RULE} AND next_visit_at > ? AND ${isHeld}`, time, held);
  }

  /** The pages that a hint has brought forward, of those not visited since some time. */
  dueByHint(visitedBefore: number): DuePage[] {
    const sql = `SELECT ${STUB_COLUMNS}, next_visit_at AS at FROM hints CROSS JOIN pages ON id = page_id
      WHERE heeded_at IS NOT NULL AND next_visit_at NOT NULL AND visited_at < ?`;
    return this.db.all(sql, visitedBefore);
  }

  /** The watched pages, each with the time that it appeared, if that was after the first crawl. */
  births(sets?: Among): [page: PageId, bornAt: number | null][] {
    const [isHeld, held] = among(sets);
    return this.db.json(
      `SELECT json_group_array(json_array(id, (SELECT min(at) FROM changes WHERE page_id = pages.id AND kind = 'added')))
       FROM pages ${sets ? '' : 'NOT INDEXED'} WHERE next_visit_at IS NOT NULL AND ${isHeld}`,
      held,
    );
  }

  /** The watched pages whose URLs have one of the prefixes. If there may be more than `most`, only one in `stride`. */
  sampleUrls(prefixes: readonly string[], most: number): { urls: string[]; stride: number } {
    const from =
      'FROM json_each(?) AS prefix CROSS JOIN pages ON url >= prefix.value AND url < prefix.value || char(127)';
    const list = JSON.stringify(prefixes);
    const stride = Math.ceil(this.db.value<number>(`SELECT count(*) ${from}`, list) / most) || 1;
    const sql = `SELECT json_group_array(url) ${from} WHERE pages.id % ? = 0 AND +next_visit_at IS NOT NULL`;
    return { urls: this.db.json(sql, list, stride), stride };
  }

  /** Every watched page, except the duplicates that were never anything else and are not due. */
  dueOrNoDuplicate(until: number, sets?: Among): PageStub[] {
    const isNoDuplicate = "same_as IS NULL OR state = 'redirected' OR changed_at IS NOT NULL OR is_seed";
    return this.#oldestFirst(sets, `next_visit_at <= ? OR ${isNoDuplicate}`, until);
  }

  nextDueAfter(time: number, sets?: Among): number | null {
    const [isHeld, held] = among(sets);
    return this.db.value(`SELECT min(next_visit_at) FROM pages WHERE next_visit_at > ? AND ${isHeld}`, time, held);
  }

  countDue(time: number, sets?: Among): number {
    const [isHeld, held] = among(sets);
    return this.db.value(`SELECT count(*) FROM pages WHERE next_visit_at <= ? AND ${isHeld}`, time, held);
  }

  dueNext(count: number, sets?: Among): { url: string; title: string | null; at: number }[] {
    const [isHeld, held] = among(sets);
    return this.db.all(
      `SELECT url, title, next_visit_at AS at FROM pages WHERE next_visit_at NOT NULL AND ${isHeld} ORDER BY next_visit_at LIMIT ?`,
      held,
      count,
    );
  }

  /** The watched pages that meet a condition, starting with the one that was visited longest ago. */
  #oldestFirst(sets: Among, condition: string, ...values: number[]): PageStub[] {
    const [isHeld, held] = among(sets);
    const sql = `SELECT ${STUB_COLUMNS} FROM pages WHERE (${condition}) AND next_visit_at NOT NULL AND ${isHeld} ORDER BY visited_at, id`;
    return this.db.all(sql, ...values, held);
  }
}

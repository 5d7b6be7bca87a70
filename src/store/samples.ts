import { LIMITS } from '../model/limits.js';
import { Repository } from './database.js';

export interface Sample {
  readonly at: number;
  /** The storage's total up to that time. */
  readonly visits: number;
  readonly freshness: number | null;
}

/** A crawl's figures over time. Older samples are thinned out. */
export class Samples extends Repository {
  add(at: number, freshness: number | null): void {
    this.db.run('INSERT OR REPLACE INTO samples SELECT ?, coalesce(max(id), 0), ? FROM visits', at, freshness);
    if (this.db.value<number>('SELECT count(*) FROM samples') <= LIMITS.samples) return;
    this.db.run(
      `DELETE FROM samples WHERE at IN
         (SELECT at FROM (SELECT at, row_number() OVER (ORDER BY at) AS place FROM samples) WHERE place % 2 = 0 AND place < ?)`,
      LIMITS.samples / 2,
    );
  }

  /** Oldest first, from the last one before that time. */
  since(time: number): Sample[] {
    const start = 'coalesce((SELECT max(at) FROM samples WHERE at <= ?), 0)';
    return this.db.all(`SELECT at, visits, freshness FROM samples WHERE at >= ${start} ORDER BY at`, time);
  }

  visitsSoFar(): number {
    return this.db.value('SELECT coalesce(max(id), 0) FROM visits');
  }
}

import { type Among, type HoldersId, UNHELD, type WatchId } from '../model/watch.js';
import { Repository, type SqlValue } from './database.js';

/** `depth` counts the links from the watch's own seeds. It is null unless the watch needs it for a depth limit. */
export type Holding = readonly [watch: WatchId, depth: number | null];

/** An SQL condition on `pages`, and the one value that it takes. */
export function among(sets: Among): [sql: string, value: SqlValue] {
  return sets ? ['holders IN (SELECT value FROM json_each(?))', JSON.stringify(sets)] : ['? IS NULL', null];
}

/** The sets of watches that hold pages. A set never changes: a page that gains or loses a watch gets another. */
export class Holders extends Repository {
  readonly #holdings = new Map<HoldersId, readonly Holding[]>();
  readonly #ids = new Map<string, HoldersId>();
  readonly #byWatch = new Map<WatchId, HoldersId[]>();
  #lastRead = -1;

  /** Grows with each new set. */
  get count(): number {
    if (this.#lastRead < 0) this.#readNew();
    return this.#holdings.size;
  }

  holdings(id: HoldersId): readonly Holding[] {
    if (!this.#holdings.has(id)) this.#readNew();
    return this.#holdings.get(id) ?? [];
  }

  idOf(holdings: readonly Holding[]): HoldersId {
    if (holdings.length === 0) return UNHELD;
    const text = JSON.stringify(holdings.toSorted(([one], [other]) => one - other));
    if (!this.#ids.has(text)) {
      this.db.run('INSERT OR IGNORE INTO holders (holdings) VALUES (?)', text);
      this.#readNew();
    }
    return this.#ids.get(text) as HoldersId;
  }

  /** The sets that a watch is in. */
  of(watch: WatchId): readonly HoldersId[] {
    if (this.#lastRead < 0) this.#readNew();
    return this.#byWatch.get(watch) ?? [];
  }

  without(id: HoldersId, watch: WatchId): HoldersId {
    return this.idOf(this.holdings(id).filter(([one]) => one !== watch));
  }

  protected override dropCaches(): void {
    for (const known of [this.#holdings, this.#ids, this.#byWatch]) known.clear();
    this.#lastRead = -1;
  }

  #readNew(): void {
    const sql = 'SELECT id, holdings FROM holders WHERE id > ? ORDER BY id';
    for (const { id, holdings: text } of this.db.all<{ id: HoldersId; holdings: string }>(sql, this.#lastRead)) {
      const holdings: Holding[] = JSON.parse(text);
      this.#holdings.set(id, holdings);
      this.#ids.set(text, id);
      for (const [watch] of holdings) this.#byWatch.set(watch, [...(this.#byWatch.get(watch) ?? []), id]);
      this.#lastRead = id;
    }
  }
}

import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { FreshetError } from '../model/errors.js';
import { addressOf } from '../model/url.js';
import { Checkpointer } from './checkpointer.js';
import { MIGRATIONS } from './migrations.js';

export type SqlValue = string | number | Uint8Array | null;

/** "FRSH", which tells freshet's databases from any other. */
const APPLICATION_ID = 0x46525348;

export const columnOf = (field: string): string => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/** Holds the SQL for one table, or for one subject. */
export abstract class Repository {
  constructor(protected readonly db: Database) {
    if (this.dropCaches) db.onRollback(this.dropCaches.bind(this));
  }

  /** Called after a transaction has failed, since what is kept in memory may rest on its writes. */
  protected dropCaches?(): void;
}

/** Writes that are cheaper when a transaction makes them all at its end. */
export interface DeferredWrites {
  flush(): void;
}

/** A statement that gives its rows as arrays, which the driver builds several times faster than objects. */
interface Prepared {
  readonly statement: StatementSyncInstance;
  readonly columns: readonly string[];
  /** A row of nulls. Its copies share one shape, which keeps them quick to fill and to read. */
  readonly blank: Readonly<Record<string, SqlValue>>;
}

function rowOf<Row>({ columns, blank }: Prepared, values: readonly SqlValue[]): Row {
  const row = { ...blank };
  for (let index = 0; index < columns.length; index++) row[columns[index] as string] = values[index] as SqlValue;
  return row as Row;
}

/** A SQLite connection that keeps its statements prepared. */
export class Database {
  /** Whether a transaction has failed since the database was opened. State built up in memory may then be ahead of it. */
  hasRolledBack = false;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, Prepared>();
  readonly #deferred = new Set<DeferredWrites>();
  readonly #rollbackListeners: (() => void)[] = [];
  #checkpointer: Checkpointer | undefined;

  constructor(
    readonly path: string,
    { readOnly }: { readOnly: boolean },
  ) {
    this.#connection = new DatabaseSync(path, { readOnly, timeout: 5000 });
  }

  /**
   * Brings the schema up to date, each step in a transaction of its own. The caller holds the writer's lock.
   * `finish` does the part of a step that SQL cannot, in the same transaction.
   */
  migrate(migrations: readonly string[] = MIGRATIONS, finish?: (version: number) => void): void {
    const version = this.schemaVersion(migrations);
    // In WAL mode readers never wait, and NORMAL loses nothing when the process dies.
    this.#connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    // A larger cache is slower, since commits grow with it. A longer log means fewer waits for the disk.
    this.#connection.exec('PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 12000');
    // A statement that writes many rows keeps a journal of its own, which would otherwise spill into a file.
    this.#connection.exec('PRAGMA temp_store = MEMORY');
    this.#checkpointer = new Checkpointer(this.path);
    this.#connection.function('normal_url', (url: string) => addressOf(url)?.url ?? url);
    migrations.slice(version).forEach((step, index) => {
      const stamp = `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${version + index + 1}`;
      this.transaction(() => {
        this.#connection.exec(`${step}; ${stamp}`);
        finish?.(version + index + 1);
      });
    });
  }

  /** Zero for an empty database. Refuses one that this freshet must not touch. */
  schemaVersion(migrations: readonly string[] = MIGRATIONS): number {
    const version = this.value<number>('PRAGMA user_version');
    if (version > migrations.length) {
      throw new FreshetError(
        'failure',
        `${this.path} was written by a newer version of freshet (format ${version}; this one reads up to ${migrations.length}), so upgrade freshet to open it.`,
      );
    }
    if (this.value('PRAGMA application_id') !== APPLICATION_ID && this.has('SELECT 1 FROM sqlite_schema')) {
      throw new FreshetError(
        'failure',
        `${this.path} is not a freshet database; choose another folder with --storage.`,
      );
    }
    return version;
  }

  /** Returns the id of the row that was inserted, if one was. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.#prepare(sql).statement.run(...values).lastInsertRowid);
  }

  /** Inserts a row. One with the same key is replaced, or else updated by the assignments in `merge`. */
  put(table: string, row: Record<string, SqlValue>, merge?: string): void {
    const fields = Object.keys(row);
    const { statement } = this.#prepare(`put ${table} ${fields} ${merge}`, () => {
      const into = `INTO ${table} (${fields.map(columnOf)}) VALUES (${fields.map(() => '?')})`;
      return merge ? `INSERT ${into} ON CONFLICT DO UPDATE SET ${merge}` : `INSERT OR REPLACE ${into}`;
    });
    statement.run(...Object.values(row));
  }

  /** Sets some fields of the row with that id. */
  update(table: string, id: number, row: Record<string, SqlValue>): void {
    const fields = Object.keys(row);
    const { statement } = this.#prepare(
      `update ${table} ${fields}`,
      () => `UPDATE ${table} SET ${fields.map((field) => `${columnOf(field)} = ?`)} WHERE id = ?`,
    );
    statement.run(...Object.values(row), id);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    const prepared = this.#prepare(sql);
    const first = prepared.statement.get(...values) as SqlValue[] | undefined;
    return first && rowOf<Row>(prepared, first);
  }

  /** The first column of a query's first row. */
  value<Value>(sql: string, ...values: SqlValue[]): Value {
    return (this.#prepare(sql).statement.get(...values) as SqlValue[] | undefined)?.[0] as Value;
  }

  /** The first column of each row. */
  column<Value>(sql: string, ...values: SqlValue[]): Value[] {
    return (this.#prepare(sql).statement.all(...values) as [Value][]).map(([value]) => value);
  }

  /** Whether a query gives any row. */
  has(sql: string, ...values: SqlValue[]): boolean {
    return this.#prepare(sql).statement.get(...values) !== undefined;
  }

  /** A query's one value, parsed as JSON. The driver is slow to hand over each value, so large results come as one. */
  json<Value>(sql: string, ...values: SqlValue[]): Value {
    return JSON.parse(this.value(sql, ...values)) as Value;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    const prepared = this.#prepare(sql);
    return (prepared.statement.all(...values) as SqlValue[][]).map((row) => rowOf<Row>(prepared, row));
  }

  /** Streams rows. Nothing may be written to the queried tables meanwhile. */
  iterate<Row>(sql: string, ...values: SqlValue[]): Iterable<Row> {
    return this.#connection.prepare(sql).iterate(...values) as Iterable<Row>;
  }

  transaction<Result>(work: () => Result): Result {
    if (this.#connection.isTransaction) return work();
    this.run('BEGIN');
    try {
      const result = work();
      for (const writes of this.#deferred) writes.flush();
      this.run('COMMIT');
      this.#checkpointer?.committed();
      return result;
    } catch (error) {
      this.hasRolledBack = true;
      for (const listener of this.#rollbackListeners) listener();
      // SQLite has already rolled back after some faults, such as a full disk.
      if (this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
      throw error;
    } finally {
      this.#deferred.clear();
    }
  }

  onRollback(listener: () => void): void {
    this.#rollbackListeners.push(listener);
  }

  /** Flushes the writes just before the current transaction commits, or at once if there is none. */
  defer(writes: DeferredWrites): void {
    this.transaction(() => this.#deferred.add(writes));
  }

  close(): void {
    this.#checkpointer?.close();
    if (this.#checkpointer) this.#copyLog();
    this.#statements.clear();
    this.#connection.close();
  }

  /** SQLite would do this on closing, but the driver holds the connection until its statements are collected. */
  #copyLog(): void {
    try {
      this.#connection.exec('PRAGMA wal_checkpoint(PASSIVE)');
    } catch {
      // On a full disk the log stays, and is read with the database.
    }
  }

  /** `key` is the SQL itself, unless `write` is given, which is then called only the first time. */
  #prepare(key: string, write?: () => string): Prepared {
    const known = this.#statements.get(key);
    if (known) return known;
    const statement = this.#connection.prepare(write?.() ?? key);
    statement.setReturnArrays(true);
    const columns = statement.columns().map(({ name }) => name);
    const prepared = { statement, columns, blank: Object.fromEntries(columns.map((name) => [name, null])) };
    this.#statements.set(key, prepared);
    return prepared;
  }
}

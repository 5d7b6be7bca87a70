import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { FreshetError } from '../model/errors.js';
import { Checkpointer } from './checkpointer.js';
import { MIGRATIONS } from './migrations.js';

export type SqlValue = string | number | Uint8Array | null;

/** "FRSH", which tells freshet's databases from any other. */
const APPLICATION_ID = 0x46525348;

export const columnOf = (field: string): string => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/** Holds the SQL for one table, or for one subject. */
export abstract class Repository {
  constructor(protected readonly db: Database) {}
}

/** A SQLite connection that keeps its statements prepared. */
export class Database {
  /** Whether a transaction has failed since the database was opened. */
  hasRolledBack = false;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  #checkpointer: Checkpointer | undefined;

  constructor(
    readonly path: string,
    { readOnly }: { readOnly: boolean },
  ) {
    this.#connection = new DatabaseSync(path, { readOnly, timeout: 5000 });
  }

  /** Brings the schema up to date, each step in a transaction of its own. The caller holds the writer's lock. */
  migrate(migrations: readonly string[] = MIGRATIONS): void {
    const version = this.schemaVersion(migrations);
    // In WAL mode readers never wait, and NORMAL loses nothing when the process dies.
    this.#connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    // A larger cache is slower, since commits grow with it. A longer log means fewer waits for the disk.
    this.#connection.exec('PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 12000');
    this.#checkpointer = new Checkpointer(this.path);
    migrations.slice(version).forEach((step, index) => {
      const stamp = `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${version + index + 1}`;
      this.transaction(() => this.#connection.exec(`${step}; ${stamp}`));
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
    return Number(this.#prepare(sql).run(...values).lastInsertRowid);
  }

  /** Inserts a row. One with the same key is replaced, or else updated by the assignments in `merge`. */
  put(table: string, row: Record<string, SqlValue>, merge?: string): void {
    const columns = Object.keys(row).map(columnOf);
    const into = `INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`;
    const sql = merge ? `INSERT ${into} ON CONFLICT DO UPDATE SET ${merge}` : `INSERT OR REPLACE ${into}`;
    this.run(sql, ...Object.values(row));
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  /** The first column of a query's first row. */
  value<Value>(sql: string, ...values: SqlValue[]): Value {
    return Object.values(this.get<object>(sql, ...values) ?? {})[0] as Value;
  }

  /** The first column of each row. */
  column<Value>(sql: string, ...values: SqlValue[]): Value[] {
    return this.all<object>(sql, ...values).map((row) => Object.values(row)[0]);
  }

  /** Whether a query gives any row. */
  has(sql: string, ...values: SqlValue[]): boolean {
    return this.get(sql, ...values) !== undefined;
  }

  /** A query's one value, parsed as JSON. The driver is slow to hand over each value, so large results come as one. */
  json<Value>(sql: string, ...values: SqlValue[]): Value {
    return JSON.parse(this.value(sql, ...values)) as Value;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** Streams rows. Nothing may be written to the queried tables meanwhile. */
  iterate<Row>(sql: string, ...values: SqlValue[]): Iterable<Row> {
    return this.#connection.prepare(sql).iterate(...values) as Iterable<Row>;
  }

  transaction<Result>(work: () => Result): Result {
    if (this.#connection.isTransaction) return work();
    this.#connection.exec('BEGIN');
    try {
      const result = work();
      this.#connection.exec('COMMIT');
      this.#checkpointer?.committed();
      return result;
    } catch (error) {
      this.hasRolledBack = true;
      // SQLite has already rolled back after some faults, such as a full disk.
      if (this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
      throw error;
    }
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

  #prepare(sql: string): StatementSyncInstance {
    const known = this.#statements.get(sql);
    if (known) return known;
    const statement = this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

import { DEFAULT_WATCH_ID, type WatchId } from '../model/watch.js';
import { type Database, Repository } from './database.js';

/** The names under which single values are kept. They are part of the storage's format, so add but never rename. */
export type NoteName =
  // What a run last acted on; see `whenChanged`.
  | 'scope'
  | 'floor'
  | 'private'
  | 'traps'
  | 'budget'
  | 'schedule'
  | 'receivers'
  // What a run leaves for the next, and for queries.
  | 'run'
  | 'rescopes'
  | 'own strategy'
  | 'ranked links'
  | 'ledger'
  | 'recoveries'
  | 'depths are stale';

/** Single values, each kept as JSON under a name. */
export class Notes extends Repository {
  constructor(
    db: Database,
    private readonly suffix = '',
  ) {
    super(db);
  }

  /** A watch's own notes. Those of `default` have the plain names, as in the first release. */
  of(watch: WatchId): Notes {
    return new Notes(this.db, watch === DEFAULT_WATCH_ID ? '' : ` of watch ${watch}`);
  }

  dropAllOf(watch: WatchId): void {
    if (watch === DEFAULT_WATCH_ID) for (const name of ['scope', 'budget', 'schedule'] as const) this.set(name, null);
    else this.db.run('DELETE FROM notes WHERE name GLOB ?', `* of watch ${watch}`);
  }

  /** Watches have gained or lost pages other than by a visit, so a strategy's checkpoint no longer holds. */
  countRescope(): void {
    this.set('rescopes', Number(this.get('rescopes')) + 1);
  }

  set(name: NoteName, value: unknown): void {
    this.db.put('notes', { name: name + this.suffix, value: JSON.stringify(value) });
  }

  /** Null for a name that has no note. */
  get(name: NoteName): unknown {
    return JSON.parse(this.db.value('SELECT value FROM notes WHERE name = ?', name + this.suffix) ?? 'null');
  }

  /** Runs `work` unless it last ran for the same `key`, such as the settings that it depends on. Returns whether it ran. */
  whenChanged(name: NoteName, key: unknown, work: () => void): boolean {
    if (JSON.stringify(this.get(name)) === JSON.stringify(key)) return false;
    this.db.transaction(() => {
      work();
      this.set(name, key);
    });
    return true;
  }
}

import { Repository } from './database.js';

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
  | 'own strategy'
  | 'ranked links'
  | 'ledger'
  | 'recoveries'
  | 'depths are stale';

/** Single values, each kept as JSON under a name. */
export class Notes extends Repository {
  set(name: NoteName, value: unknown): void {
    this.db.put('notes', { name, value: JSON.stringify(value) });
  }

  /** Null for a name that has no note. */
  get(name: NoteName): unknown {
    return JSON.parse(this.db.value('SELECT value FROM notes WHERE name = ?', name) ?? 'null');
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

import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Database } from './database.js';
import { explainStorageError } from './storage-error.js';
import { DATABASE_FILE } from './store.js';

// These only read a storage's database, whatever its format. Opening a `Store` would migrate it.

const SCRIPT = `
  const [library, path] = process.argv.slice(1);
  const db = new (require(library).DatabaseSync)(path, { readOnly: true, timeout: 5000 });
  try {
    console.log(db.prepare('PRAGMA integrity_check(1)').get().integrity_check);
  } catch (error) {
    if (!/CORRUPT|NOTADB/.test(error.sqliteCodeName)) throw error;
    console.log(error.message);
  }
`;

/** The count of migrations that the database has had. Throws if this freshet cannot open it. */
export function formatOf(folder: string): number {
  let db: Database | undefined;
  try {
    db = new Database(join(folder, DATABASE_FILE), { readOnly: true });
    return db.schemaVersion();
  } catch (error) {
    throw explainStorageError(error, folder);
  } finally {
    db?.close();
  }
}

/** Whether SQLite's own check finds no damage. It runs in a process of its own, since no query can be interrupted. */
export async function isIntact(folder: string, signal: AbortSignal): Promise<boolean> {
  const library = createRequire(import.meta.url).resolve('@photostructure/sqlite');
  const words = ['--input-type=commonjs', '-e', SCRIPT, library, join(folder, DATABASE_FILE)];
  const { stdout } = await promisify(execFile)(process.execPath, words, { signal }).catch(() =>
    Promise.reject(new Error("SQLite's check ended without an answer")),
  );
  return /^ok$/m.test(stdout);
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { FreshetError } from '../model/errors.js';
import { sqliteCodeOf } from './storage-error.js';

const LOCK_FILE = 'writer.lock';
const EDIT_PATIENCE = 20_000;

let isEditing = false;

/**
 * Takes the storage for one writer, and returns the function that releases it.
 * The lock is an open transaction on an empty database, so the system drops it when the process dies, however it dies.
 */
export function lockForWriting(folder: string): () => void {
  const lock = new DatabaseSync(join(folder, LOCK_FILE), { timeout: 250 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (sqliteCodeOf(error) !== 'BUSY') throw error;
    throw new FreshetError(
      'failure',
      `The storage at ${folder} is in use by another crawl, refresh or watch; wait for that to end, or choose another folder with --storage.`,
    );
  }
  return () => lock.close();
}

/** Runs `work` while no other process edits the storage's settings or credentials. It may be nested. */
export function whileEditing<Result>(folder: string, work: () => Result): Result {
  if (isEditing) return work();
  const lock = new DatabaseSync(join(folder, 'settings.lock'), { timeout: EDIT_PATIENCE });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    isEditing = true;
    return work();
  } finally {
    isEditing = false;
    lock.close();
  }
}

/** Whether a run holds the storage. The check delays a run that is starting by a moment at most. */
export function isLocked(folder: string): boolean {
  if (!existsSync(join(folder, LOCK_FILE))) return false;
  const lock = new DatabaseSync(join(folder, LOCK_FILE), { readOnly: true });
  try {
    lock.exec('SELECT 1 FROM sqlite_schema');
    return false;
  } catch (error) {
    return sqliteCodeOf(error) === 'BUSY';
  } finally {
    lock.close();
  }
}

import { describeFileError, FreshetError } from '../model/errors.js';

const SQLITE_CAUSES: Readonly<Record<string, string>> = {
  FULL: 'the disk is full',
  READONLY: 'it is not writable',
  CANTOPEN: 'it is not writable',
  NOTADB: 'its database is damaged',
  CORRUPT: 'its database is damaged',
};

/** Such as `BUSY`. Only freshet's driver sets this field, so errors of a caller's own database are not matched. */
export function sqliteCodeOf(error: unknown): string | undefined {
  return (error as { sqliteCodeName?: string } | undefined)?.sqliteCodeName?.split('_')[1];
}

export function isDatabaseError(error: unknown): boolean {
  return sqliteCodeOf(error) !== undefined;
}

/** Turns a fault of the disk or the database into one sentence. Any other error comes back as it is. */
export function explainStorageError(error: unknown, folder: string): unknown {
  if (!isDatabaseError(error) && !(error as NodeJS.ErrnoException | undefined)?.syscall) return error;
  const cause = SQLITE_CAUSES[sqliteCodeOf(error) ?? ''] ?? describeFileError(error);
  return new FreshetError('failure', `Cannot use the storage at ${folder}: ${cause}.`, { cause: error });
}

import { describeFileError, FreshetError, messageOf } from '../model/errors.js';

const SQLITE_CAUSES: readonly (readonly [RegExp, string])[] = [
  [/disk is full/, 'the disk is full'],
  [/readonly|unable to open/, 'it is not writable'],
  [/not a database|malformed/, 'its database is damaged'],
];

export function isDatabaseError(error: unknown): boolean {
  return String((error as NodeJS.ErrnoException | undefined)?.code).includes('SQLITE');
}

/** Turns a fault of the disk or the database into one sentence. Any other error comes back as it is. */
export function explainStorageError(error: unknown, folder: string): unknown {
  if (!isDatabaseError(error) && !(error as NodeJS.ErrnoException | undefined)?.syscall) return error;
  const cause = SQLITE_CAUSES.find(([words]) => words.test(messageOf(error)))?.[1] ?? describeFileError(error);
  return new FreshetError('failure', `Cannot use the storage at ${folder}: ${cause}.`, { cause: error });
}

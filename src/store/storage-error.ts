import { describeFileError, FreshetError, messageOf } from '../model/errors.js';

const SQLITE_CAUSES: readonly (readonly [RegExp, string])[] = [
  [/disk is full/, 'the disk is full'],
  [/readonly|unable to open/, 'it is not writable'],
  [/not a database|malformed/, 'its database is damaged'],
];

/** Turns a fault of the disk or the database into one sentence. Any other error comes back as it is. */
export function explainStorageError(error: unknown, folder: string): unknown {
  const { code, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  if (!code?.toString().includes('SQLITE') && !syscall) return error;
  const cause = SQLITE_CAUSES.find(([words]) => words.test(messageOf(error)))?.[1] ?? describeFileError(error);
  return new FreshetError('failure', `Cannot use the storage at ${folder}: ${cause}.`, { cause: error });
}

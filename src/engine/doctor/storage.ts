import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describeFileError, FreshetError } from '../../model/errors.js';
import { formatOf, isIntact } from '../../store/examine.js';
import { writableFolderAt } from '../../store/files.js';
import { MIGRATIONS } from '../../store/migrations.js';
import { sqliteCodeOf } from '../../store/storage-error.js';
import { DATABASE_FILE, Store } from '../../store/store.js';
import { isLocked } from '../../store/writer-lock.js';
import { type Finding, fault, faultOf, inTime, ok, type Patience, TooSlow, warning } from './check.js';

const MEBIBYTE = 2 ** 20;
/** The write-ahead log alone may grow to about this size. */
const LEAST_SPACE = 50 * MEBIBYTE;
const LOW_SPACE = 500 * MEBIBYTE;

const SECRET_FILES = ['credentials.json', 'webhook.secret'];
/** A run writes these in place. It replaces the others, which takes only a writable folder. */
const WRITTEN_FILES = [DATABASE_FILE, `${DATABASE_FILE}-wal`, `${DATABASE_FILE}-shm`, 'writer.lock', 'settings.lock'];

const RESTORE = 'Stop any run, and restore the folder from a backup, or crawl again into another with --storage.';

/** Whether a run could write to the storage, or make it. */
export function checkFolder(storage: string): Finding[] {
  const exists = existsSync(storage);
  let folder: string;
  try {
    folder = writableFolderAt(storage);
  } catch (error) {
    return [
      fault(
        `Cannot ${exists ? 'write to' : 'make'} the folder ${storage}: ${describeFileError(error)}.`,
        'Name a folder that this user can write to with --storage, or change its owner or permissions.',
      ),
    ];
  }
  const subject = exists ? `${storage} is writable` : `${storage} does not exist yet; the first crawl can make it`;
  const { bavail, bsize } = statfsSync(folder);
  return [judgeSpace(subject, bavail * bsize), ...checkFiles(storage)];
}

export function judgeSpace(subject: string, free: number): Finding {
  const space = `${sizeText(free)} free`;
  if (free >= LOW_SPACE) return ok(`${subject}, with ${space}.`);
  return (free < LEAST_SPACE ? fault : warning)(
    `${subject}, but the disk has only ${space}.`,
    'Free some space, or move the storage; --keep-versions and --keep-for limit its growth.',
  );
}

function checkFiles(storage: string): Finding[] {
  const paths = (names: readonly string[]): string[] =>
    names.map((name) => join(storage, name)).filter((path) => existsSync(path));
  const refused =
    (mode: number, verb: string) =>
    (path: string): Finding[] => {
      try {
        accessSync(path, mode);
        return [];
      } catch (error) {
        return [
          fault(
            `Cannot ${verb} ${path}: ${describeFileError(error)}.`,
            'Run freshet as the owner of that file, or give the file to this user with chown.',
          ),
        ];
      }
    };
  // Windows has no such permission bits.
  const exposed = paths(SECRET_FILES).filter((path) => process.platform !== 'win32' && statSync(path).mode & 0o077);
  return [
    ...paths(WRITTEN_FILES).flatMap(refused(constants.R_OK | constants.W_OK, 'write to')),
    ...paths(['webhook.secret']).flatMap(refused(constants.R_OK, 'read')),
    ...exposed.map((path) =>
      warning(`Other users have access to ${path}, which holds secrets.`, 'Give it the mode 600, with chmod.'),
    ),
  ];
}

/** The database's format and integrity, and whether a run holds it. */
export async function checkDatabase(storage: string, patience: Patience): Promise<Finding[]> {
  if (!Store.exists(storage)) return [];
  const path = join(storage, DATABASE_FILE);
  const findings: Finding[] = [];
  try {
    const [format, latest] = [formatOf(storage), MIGRATIONS.length];
    if (isLocked(storage))
      findings.push(ok('A crawl, refresh or watch is running on it, so a second one would be refused.'));
    if (format > 0 && format < latest)
      findings.push(
        warning(
          `The database has the older format ${format}; the next command that opens it upgrades it to ${latest}.`,
          'Copy the folder first if you may go back, since the older freshet cannot open it afterwards.',
        ),
      );
    findings.push(
      (await inTime(patience, (signal) => isIntact(storage, signal)))
        ? ok(`The database (format ${format}, ${sizeText(statSync(path).size)}) passes SQLite's integrity check.`)
        : fault(`${path} is damaged: it fails SQLite's integrity check.`, RESTORE),
    );
  } catch (error) {
    findings.push(
      error instanceof TooSlow
        ? warning(`SQLite's integrity check gave ${error.message}.`, 'A large database needs a longer --timeout.')
        : faultOf(error, adviceOn(error)),
    );
  }
  return findings;
}

function adviceOn(error: unknown): string {
  if (!(error instanceof FreshetError)) return 'Run "freshet doctor" again.';
  // A format that is refused is freshet's own finding, with no error of SQLite's behind it.
  if (!error.cause) return 'Use the freshet that wrote it, or name another folder with --storage.';
  const isDamaged = ['CORRUPT', 'NOTADB'].includes(sqliteCodeOf(error.cause) ?? '');
  return isDamaged ? RESTORE : 'Check that this user can read the database, and write to its folder.';
}

function sizeText(bytes: number): string {
  const size = bytes / MEBIBYTE;
  return size < 1024 ? `${size.toFixed(1)} MiB` : `${(size / 1024).toFixed(1)} GiB`;
}

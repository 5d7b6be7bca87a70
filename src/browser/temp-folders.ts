import { existsSync, mkdtempSync, readdirSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { describeFileError, FreshetError } from '../model/errors.js';
import { hashOf } from '../model/hash.js';

const FOLDER = /^freshet-(\d+)-([\w-]{5})-\w{6}$/;
const PLAYWRIGHTS = /^playwright(_chromiumdev_profile|-artifacts)-\w+$/;
/** Chromium puts a socket in its temporary folder, and a socket's path may have 107 bytes in all. */
const LONGEST_FOLDER = 60;
const REMOVAL = { recursive: true, force: true, maxRetries: 3 } as const;

let own: string | undefined;

/** This process's temporary folder. Its name says whose it is, so that a later run can tell if it is abandoned. */
function ownFolder(): string {
  if (own !== undefined && dirname(own) === tmpdir() && existsSync(own)) return own;
  try {
    const folder = mkdtempSync(join(tmpdir(), `freshet-${process.pid}-${machineKey()}-`));
    process.once('exit', () => {
      try {
        rmSync(folder, REMOVAL);
      } catch {
        // The next run removes what a closing browser still writes.
      }
    });
    own = folder;
    return folder;
  } catch (error) {
    throw new FreshetError('failure', `The browser cannot keep its files in ${tmpdir()}: ${describeFileError(error)}.`);
  }
}

/** An environment in which Chromium keeps its own temporary files in this process's folder. */
export function browserEnvironment(): NodeJS.ProcessEnv {
  const folder = ownFolder();
  return Buffer.byteLength(folder) > LONGEST_FOLDER ? process.env : { ...process.env, TMPDIR: folder };
}

/** Playwright makes its folders beside this process's. An empty file of the same name says whose each is. */
export function claimFolders(paths: readonly string[]): void {
  const folder = ownFolder();
  for (const name of readdirSync(folder))
    if (PLAYWRIGHTS.test(name) && !existsSync(join(tmpdir(), name))) rmSync(join(folder, name), REMOVAL);
  for (const path of paths) writeFileSync(join(folder, basename(path)), '');
}

/** Removes the folders of this user's runs that were killed. What cannot be removed is left for the next run. */
export async function removeAbandoned(parent: string = tmpdir()): Promise<void> {
  const machine = machineKey();
  const removeIfAbandoned = async (name: string): Promise<void> => {
    const [, pid, key] = FOLDER.exec(name) ?? [];
    if (key !== machine || isRunning(Number(pid))) return;
    const folder = join(parent, name);
    const stats = await lstat(folder);
    if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return;
    for (const claimed of await readdir(folder))
      if (PLAYWRIGHTS.test(claimed)) await rm(join(parent, claimed), REMOVAL);
    await rm(folder, REMOVAL);
  };
  await Promise.allSettled((await readdir(parent).catch(() => [])).map(removeIfAbandoned));
}

/** Containers may share a temporary folder, and a process id means nothing outside its own. */
function machineKey(): string {
  let namespace = '';
  try {
    namespace = readlinkSync('/proc/self/ns/pid');
  } catch {
    // Only Linux has namespaces.
  }
  return hashOf(hostname() + namespace).slice(0, 5);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

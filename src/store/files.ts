import { accessSync, constants, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

/** Node's recursive mkdir never returns where a parent exists but takes no children, as /proc does. */
export function makeFolder(path: string): void {
  const folder = resolve(path);
  if (!existsSync(dirname(folder))) makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    if (!existsSync(`${folder}/.`)) throw error;
  }
}

/** The folder itself if it exists, else its nearest parent that does. Throws if this user can make no file there. */
export function writableFolderAt(path: string): string {
  const folder = resolve(path);
  if (!existsSync(folder) && dirname(folder) !== folder) return writableFolderAt(dirname(folder));
  // The last part makes a plain file fail too.
  accessSync(`${folder}/.`, constants.W_OK | constants.X_OK);
  return folder;
}

/** Differs once the file has been written again. Empty if there is no such file. */
export function fileStamp(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.mtimeMs} ${stats.size}` : '';
  } catch {
    return '';
  }
}

/** A reader sees the old text or the new, never part of either. */
export function replaceFile(path: string, text: string, mode?: number): void {
  const draft = `${path}.${process.pid}~`;
  try {
    writeFileSync(draft, text, { mode });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

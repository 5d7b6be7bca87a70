import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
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

import { mkdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FreshetError } from '../../model/errors.js';
import { isCurrent, type PageRecord } from '../../model/page.js';
import { printable } from '../../model/printable.js';
import { replaceFile } from '../../store/files.js';
import { fileNameOf } from './file-names.js';

export interface FolderCounts {
  written: number;
  unchanged: number;
  removed: number;
}

/** The front matter's values are JSON, which is valid YAML. It holds no visit time, so an unchanged page keeps its file. */
export function markdownFile(record: PageRecord): string {
  const { url, title, state, version, changedAt, markdown } = record;
  const fields = Object.entries({ url, title, state, version, changedAt }).map(
    ([name, value]) => `${name}: ${JSON.stringify(value).replace(/[\u2028\u2029\ufffe\uffff]/g, ' ')}\n`,
  );
  return printable(`---\n${fields.join('')}---\n\n${isCurrent(record) ? `${markdown}\n` : ''}`);
}

/** Brings each page's file up to date, and deletes it if the page has no content. No other file is touched. */
export function updateFolder(folder: string, records: Iterable<PageRecord>, files = false): FolderCounts {
  const counts = { written: 0, unchanged: 0, removed: 0 };
  mkdirSync(folder, { recursive: true });
  for (const record of records) {
    const names = fileNameOf(record.url);
    const path = join(folder, ...names);
    const before = readIfThere(path);
    const isOwn = before?.includes(`url: ${JSON.stringify(record.url)}`);
    if (files ? !isCurrent(record) : record.state !== 'ok') {
      if (!isOwn) continue;
      remove(path, names.length - 1);
      counts.removed++;
    } else if (before === markdownFile(record)) counts.unchanged++;
    else if (before !== undefined && !isOwn)
      throw new FreshetError(
        'failure',
        `${path} is in the way, and is not from an export; move it, or choose another --out.`,
      );
    else {
      mkdirSync(dirname(path), { recursive: true });
      replaceFile(path, markdownFile(record));
      counts.written++;
    }
  }
  return counts;
}

function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Also removes the folders that this leaves empty. */
function remove(path: string, folders: number): void {
  rmSync(path);
  try {
    for (let [folder, left] = [dirname(path), folders]; left > 0; folder = dirname(folder), left--) rmdirSync(folder);
  } catch {
    // The folder holds something else.
  }
}

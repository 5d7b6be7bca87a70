import { existsSync, statSync } from 'node:fs';
import { FreshetError } from '../model/errors.js';
import { readText } from '../settings/text-file.js';

/** A file with one query a line, or a query itself. */
export function readQueries(typed: string): string[] {
  const isFile = existsSync(typed) && !statSync(typed).isDirectory();
  if (!isFile && !/^\.{0,2}\/|\.(txt|csv)$/.test(typed)) return [typed];
  const queries = readText(typed)
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  if (queries.length === 0) throw new FreshetError('usage', `${typed} holds no queries.`);
  return queries;
}

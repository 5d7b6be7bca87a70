import { SECOND } from '../model/duration.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { BadLine, pastLimit, readJsonLines } from './json-lines.js';

/** One page's true history, in milliseconds. */
export interface TracedPage {
  readonly url: string;
  readonly created: number;
  /** Infinity for a page that survives. */
  readonly deleted: number;
  readonly bytes: number;
  /** In order, and within its life. */
  readonly changes: readonly number[];
  /** It existed before `created`, which is only where its record begins. */
  readonly isOld?: boolean;
}

/** The year 9999. */
const LATEST = 253_402_300_799;
const isTime = (value: unknown): value is number => typeof value === 'number' && value >= 0 && value <= LATEST;

/** Reads lines of `{"url", "created", "deleted"?, "bytes"?, "changes"}`, with times in Unix seconds. */
export async function readTraceFile(path: string): Promise<TracedPage[]> {
  const pages = new Map<string, TracedPage>();
  let changeCount = 0;
  await readJsonLines(path, ({ url, created, deleted = null, bytes, changes }) => {
    if (typeof url !== 'string' || url === '') throw new BadLine('it needs a "url", as text');
    if (url.length > LIMITS.urlLength) throw pastLimit(LIMITS.urlLength, 'characters in a URL');
    if (!isTime(created)) throw new BadLine('it needs "created", in Unix seconds');
    if (deleted !== null && !(isTime(deleted) && deleted >= created))
      throw new BadLine('its "deleted" must be null, or in Unix seconds and not before "created"');
    if (!Array.isArray(changes) || !changes.every(isTime))
      throw new BadLine('it needs "changes", as a list of Unix seconds');
    if (typeof (bytes ?? 0) !== 'number' || Number(bytes) < 0) throw new BadLine('its "bytes" must be a size');
    if (pages.has(url)) throw new BadLine(`${url.slice(0, 200)} has an earlier line too`);
    if (pages.size >= LIMITS.tracePages) throw pastLimit(LIMITS.tracePages, 'pages');
    changeCount += changes.length;
    if (changeCount > LIMITS.traceChanges) throw pastLimit(LIMITS.traceChanges, 'changes');
    const end = deleted ?? Infinity;
    pages.set(url, {
      url,
      created: Math.round(created * SECOND),
      deleted: Math.round(end * SECOND),
      bytes: Number(bytes ?? 0),
      changes: changes
        .filter((time) => time > created && time < end)
        .map((time) => Math.round(time * SECOND))
        .sort((a, b) => a - b),
    });
  });
  if (pages.size === 0) throw new FreshetError('usage', `${path} holds no pages.`);
  return [...pages.values()];
}

import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crawl, refresh, watch } from '../engine/commands.js';
import type { RunOptions } from '../engine/options.js';
import { DAY } from '../model/duration.js';
import { describeFileError, FreshetError } from '../model/errors.js';
import type { CrawlEvent } from '../model/events.js';
import { readRecord, readWhy } from '../queries/queries.js';
import { drift, ROUNDS } from './edits.js';
import { startDemoSite } from './site.js';

export type DemoEvent = CrawlEvent | { readonly type: 'step'; readonly title: string; readonly detail: string };

export interface DemoOptions extends Pick<RunOptions, 'headed' | 'browser' | 'signal'> {
  readonly storage: string;
  /** Goes on editing and watching until it is stopped. */
  readonly keepsWatching?: boolean | undefined;
  onEvent(event: DemoEvent): void;
}

interface Estimate {
  readonly path: string;
  readonly changes: number;
  /** The estimated time between its changes. */
  readonly period: number;
}

export interface DemoResult {
  readonly exampleUrl: string;
  readonly estimates: readonly Estimate[];
}

const DRIFT_INTERVAL = 15_000;
const EXAMPLE = '/gear/reed-carbon-paddle';

/** Crawls the bundled site, then revisits it after each round of edits. Returns undefined if it was stopped. */
export async function runDemo({ storage, keepsWatching, ...options }: DemoOptions): Promise<DemoResult | undefined> {
  const site = await startDemoSite();
  const announce = (title: string, detail: string): void => options.onEvent({ type: 'step', title, detail });
  try {
    const detail = `A single-page app of ${site.pages.size} pages at ${site.url}. Its HTML is an empty shell.`;
    announce('Crawl: Millrace, a shop for river paddlers', detail);
    // The budget is on the demo's own time scale, so that a few seconds of evidence count.
    let summary = await crawl({ ...options, storage, seeds: [site.url], delay: '0ms', every: '10s' });
    for (const round of ROUNDS) {
      if (summary.interrupted) break;
      round.apply(site.pages);
      announce(round.title, round.detail);
      summary = await refresh({ ...options, storage, all: true });
    }
    if (keepsWatching && !summary.interrupted) {
      announce('Watch: the river keeps moving', 'So does a price, now and then. Ctrl-C stops.');
      let step = 0;
      const timer = setInterval(() => drift(site.pages, ++step), DRIFT_INTERVAL);
      summary = await watch({ ...options, storage, every: '1m' }).finally(() => clearInterval(timer));
    }
    if (summary.interrupted) return undefined;
    return { exampleUrl: site.url + EXAMPLE, estimates: await estimatesOf(storage, site.url) };
  } finally {
    await site.close();
  }
}

async function estimatesOf(storage: string, origin: string): Promise<Estimate[]> {
  const estimates: Estimate[] = [];
  for (const path of ['/levels', EXAMPLE, '/about']) {
    const page = readRecord(storage, origin + path);
    if (!page) continue;
    const { changeRate } = await readWhy(storage, page.url);
    if (changeRate) estimates.push({ path, changes: page.version - 1, period: DAY / changeRate });
  }
  return estimates;
}

/** Makes a new storage folder inside `parent`. */
export function makeDemoStorage(parent: string = tmpdir()): string {
  try {
    mkdirSync(parent, { recursive: true });
    return mkdtempSync(join(parent, 'freshet-demo-'));
  } catch (error) {
    throw new FreshetError('failure', `Cannot make the demo's storage in ${parent}: ${describeFileError(error)}.`);
  }
}

import { resolve } from 'node:path';
import { DEFAULTS } from '../model/choices.js';
import { FreshetError } from '../model/errors.js';
import type { Summary } from '../model/events.js';
import { visitableUrls } from '../queries/visitable.js';
import { explainStorageError, isDatabaseError } from '../store/storage-error.js';
import { CRAWL, refreshOf, visitOf, WATCH } from './modes.js';
import type { CrawlOptions, RefreshOptions, RunOptions } from './options.js';
import { prepare } from './run/prepare.js';
import { Run, type RunMode } from './run/run.js';
import { RunControl } from './run/run-control.js';

/** Crawls from the seeds, or resumes the storage's crawl. Rejects with a `FreshetError` if nothing could be done. */
export function crawl(options: CrawlOptions = {}): Promise<Summary> {
  return runToEnd(CRAWL, options);
}

/** Revisits the pages that are due once, and takes in the new pages that they link to. */
export async function refresh(given: RefreshOptions = {}): Promise<Summary> {
  const { all = false, failed = false, urls = [], ...options } = given;
  const typed = [urls].flat();
  if (typed.length > 0 && (all || failed)) throw new FreshetError('usage', 'Give either URLs, --all or --failed.');
  if (typed.length > 0)
    return runToEnd(visitOf(visitableUrls(options.storage ?? DEFAULTS.storage, typed, options.watch)), options);
  if (all && failed) throw new FreshetError('usage', '--all takes in the failed pages too; give one of the two.');
  return runToEnd(refreshOf(all ? 'all' : failed ? 'failed' : 'due'), options);
}

/** Crawls, then revisits on the policy's schedule until the signal fires. */
export function watch(options: CrawlOptions = {}): Promise<Summary> {
  return runToEnd(WATCH, options);
}

export function visitOnce(url: string, options: RunOptions): Promise<Summary> {
  return runToEnd(visitOf([url]), options);
}

/** Opens a run, lets its mode drive it, and always closes it. */
async function runToEnd(mode: RunMode, options: CrawlOptions): Promise<Summary> {
  const prepared = await prepare(mode.command, options);
  let run: Run | undefined;
  let control: RunControl | undefined;
  try {
    run = new Run(mode, prepared, options.onEvent);
    control = new RunControl(run);
    if (options.signal?.aborted) run.stop();
    options.signal?.addEventListener('abort', run.stop);
    let problem: string | undefined;
    try {
      await run.start();
      control.open();
      problem = await mode.drive(run);
      await run.parts.notifier.flush();
    } catch (error) {
      if (!run.signal.aborted) throw error;
    }
    if (run.failure) throw run.failure.error;
    const summary = run.summary();
    run.emit(summary);
    if (problem && !summary.interrupted) throw new FreshetError('failure', problem);
    return summary;
  } catch (error) {
    // The caller's own errors, thrown from a listener, pass through as they are.
    throw isDatabaseError(error) ? explainStorageError(error, resolve(prepared.store.folder)) : error;
  } finally {
    if (run) options.signal?.removeEventListener('abort', run.stop);
    run?.stop();
    await Promise.allSettled([control?.close()]);
    await Promise.resolve(run?.parts.close()).finally(() => prepared.store.close());
  }
}

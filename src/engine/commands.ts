import { reasonOf } from '../deliver/records.js';
import { FreshetError } from '../model/errors.js';
import type { Summary } from '../model/events.js';
import { LIMITS } from '../model/limits.js';
import type { PageId } from '../model/page.js';
import type { PageRow } from '../store/pages.js';
import { explainStorageError, isDatabaseError } from '../store/storage-error.js';
import type { Store } from '../store/store.js';
import type { CrawlOptions, RefreshOptions, RunOptions } from './options.js';
import { keepWatching } from './run/keep-watching.js';
import { prepare } from './run/prepare.js';
import { Run } from './run/run.js';

/** A daily cron job finds yesterday's pages due in a few minutes, and must not leave them for tomorrow. */
const PART_OF_PERIOD_EARLY = 0.05;

/** Crawls from the seeds, or resumes the storage's crawl. Rejects with a `FreshetError` if nothing could be done. */
export function crawl(options: CrawlOptions = {}): Promise<Summary> {
  return conduct('crawl', options, async (run, seeds) => {
    await run.drain();
    return whyNothingWasDone(run, seeds);
  });
}

/** Revisits the pages that are due once, and takes in the new pages that they link to. */
export function refresh({ all = false, failed = false, ...options }: RefreshOptions = {}): Promise<Summary> {
  if (all && failed)
    return Promise.reject(new FreshetError('usage', '--all takes in the failed pages too; give one of the two.'));
  return conduct(
    'refresh',
    options,
    async (run) => {
      run.parts.firstCrawl.isUnderWay = false;
      const { pages, schedule } = run.store;
      const startedAt = Date.now();
      const until = Date.now() + PART_OF_PERIOD_EARLY * run.parts.scheduler.period;
      const due = all ? schedule.dueOrNoAlias(until) : failed ? schedule.failed() : schedule.due(until);
      run.revisit(due);
      run.parts.sweeper.expire(
        all ? Date.now() : Date.now() - (1 - PART_OF_PERIOD_EARLY) * run.parts.hinter.rereadAfter(),
      );
      await run.drain();
      const hinted = new Set<PageId>();
      while (!run.signal.aborted) {
        const more = schedule.dueByHint(Math.max(until, Date.now()), startedAt).filter(({ id }) => !hinted.has(id));
        if (more.length === 0) break;
        for (const { id } of more) hinted.add(id);
        run.revisit(more);
        await run.drain();
      }
      // With nothing due, a seed that was mistyped long ago must not fail every cron job.
      return due.length > 0 || !pages.hasEverStored() ? whyNothingWasDone(run, []) : undefined;
    },
    { chargesBudget: !all && !failed, onlyRequested: false },
  );
}

/** Crawls, then revisits on the policy's schedule until the signal fires. */
export function watch(options: CrawlOptions = {}): Promise<Summary> {
  return conduct('watch', options, async (run, seeds) => {
    const isResumed = run.store.schedule.nextDueAfter(0) !== null;
    run.parts.firstCrawl.isUnderWay = !isResumed || seeds.some((id) => run.store.pages.get(id).state === 'queued');
    await run.drain();
    // A watch that has stored a page before outlasts an outage.
    const problem = run.store.pages.hasEverStored() ? undefined : whyNothingWasDone(run, seeds);
    if (problem) return problem;
    run.parts.firstCrawl.isUnderWay = false;
    await keepWatching(run);
    return undefined;
  });
}

/** Visits one known page, and leaves all else that waits. */
export function visitOnce(url: string, options: RunOptions): Promise<Summary> {
  return conduct(
    'refresh',
    options,
    async (run) => {
      run.parts.firstCrawl.isUnderWay = false;
      run.rush(url);
      await run.drain();
      return whyNothingWasDone(run, []);
    },
    { chargesBudget: false, onlyRequested: true },
  );
}

/** Opens a run, does the work, and always closes it. The work returns a sentence if nothing could be done. */
async function conduct(
  command: Summary['command'],
  options: CrawlOptions,
  work: (run: Run, seeds: readonly PageId[]) => Promise<string | undefined>,
  mode: Run['mode'] = { chargesBudget: true, onlyRequested: false },
): Promise<Summary> {
  const prepared = await prepare(command, options);
  let run: Run | undefined;
  try {
    run = new Run(command, prepared, options, mode);
    if (options.signal?.aborted) run.stop();
    options.signal?.addEventListener('abort', run.stop);
    let problem: string | undefined;
    try {
      const seeds = await run.parts.start();
      run.parts.notifier.start();
      run.desk.open();
      problem = await work(run, seeds);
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
    throw isDatabaseError(error) ? explainStorageError(error, prepared.folder) : error;
  } finally {
    if (run) options.signal?.removeEventListener('abort', run.stop);
    await Promise.resolve(run?.close()).finally(() => prepared.store.close());
  }
}

function whyNothingWasDone(run: Run, seeds: readonly PageId[]): string | undefined {
  const summary = run.summary();
  const landings = seeds.map((seed) => followRedirects(run.store, seed));
  if (run.parts.sweeper.seedProblem && summary.pages.ok === 0)
    return `No page was stored. ${run.parts.sweeper.seedProblem}`;
  const [down] = summary.unreachable;
  const [first] = landings;
  const hasGoodSeed = landings.some(({ state }) => state === 'ok' || state === 'file');
  if (first && !hasGoodSeed && summary.new === 0) {
    const others = landings.length > 1 ? ' or any other seed' : '';
    return `Could not crawl ${first.url}${others}: ${reasonOf(run.store, first)}.`;
  }
  return down && summary.visited === summary.error ? `Could not reach ${down.host}: ${down.reason}.` : undefined;
}

function followRedirects(store: Store, id: PageId): PageRow {
  let page = store.pages.get(id);
  for (let hops = 0; page.sameAs !== null && hops < LIMITS.redirects; hops++) page = store.pages.get(page.sameAs);
  return page;
}

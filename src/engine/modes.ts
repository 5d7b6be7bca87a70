import { reasonOf } from '../deliver/records.js';
import { LIMITS } from '../model/limits.js';
import type { PageId } from '../model/page.js';
import type { PageRow } from '../store/pages.js';
import { keepWatching } from './run/keep-watching.js';
import type { Run, RunMode } from './run/run.js';

/** A daily cron job finds yesterday's pages due in a few minutes, and must not leave them for tomorrow. */
const PART_OF_PERIOD_EARLY = 0.05;

/** Visits the queued pages, and ends when none is left. */
export const CRAWL: RunMode = {
  command: 'crawl',
  chargesBudget: true,
  async drive(run) {
    await run.parts.firstCrawl.during(() => run.drain());
    return whyNothingWasDone(run, run.seeds);
  },
};

/** Visits some known pages once, then those that their links and hints lead to. */
export function refreshOf(which: 'due' | 'all' | 'failed'): RunMode {
  return {
    command: 'refresh',
    chargesBudget: which === 'due',
    async drive(run) {
      const { pages, schedule } = run.store;
      const { scheduler, sweeper, hints, clock } = run.parts;
      const startedAt = clock.now();
      const until = startedAt + PART_OF_PERIOD_EARLY * scheduler.period;
      const due =
        which === 'all'
          ? schedule.dueOrNoDuplicate(until)
          : which === 'failed'
            ? schedule.failed()
            : schedule.due(until);
      run.revisit(due);
      sweeper.expire(startedAt - (which === 'all' ? 0 : (1 - PART_OF_PERIOD_EARLY) * hints.rereadAfter()));
      await run.drain();
      const hinted = new Set<PageId>();
      while (!run.signal.aborted) {
        const more = schedule.dueByHint(Math.max(until, clock.now()), startedAt).filter(({ id }) => !hinted.has(id));
        if (more.length === 0) break;
        for (const { id } of more) hinted.add(id);
        run.revisit(more);
        await run.drain();
      }
      // With nothing due, a seed that was mistyped long ago must not fail every cron job.
      return due.length > 0 || !pages.hasEverStored() ? whyNothingWasDone(run, []) : undefined;
    },
  };
}

/** Crawls, then visits pages as they fall due, and ends only when it is stopped. */
export const WATCH: RunMode = {
  command: 'watch',
  chargesBudget: true,
  outlastsOutages: true,
  async drive(run) {
    const { pages, schedule } = run.store;
    const { seeds } = run;
    const isFirstCrawl = schedule.nextDueAfter(0) === null || seeds.some((id) => pages.get(id).state === 'queued');
    await (isFirstCrawl ? run.parts.firstCrawl.during(() => run.drain()) : run.drain());
    const problem = pages.hasEverStored() ? undefined : whyNothingWasDone(run, seeds);
    if (!problem) await keepWatching(run);
    return problem;
  },
};

/** Visits one known page, and leaves all else that waits. */
export function visitOf(url: string): RunMode {
  return {
    command: 'refresh',
    chargesBudget: false,
    onlyRequested: true,
    async drive(run) {
      run.request(url);
      await run.drain();
      return whyNothingWasDone(run, []);
    },
  };
}

function whyNothingWasDone(run: Run, seeds: readonly PageId[]): string | undefined {
  const summary = run.summary();
  const { seedProblem } = run.parts.sweeper;
  if (seedProblem && summary.pages.ok === 0) return `No page was stored. ${seedProblem}`;
  const landings = seeds.map((seed) => followRedirects(run, seed));
  const [first] = landings;
  if (first && !landings.some(({ state }) => state === 'ok' || state === 'file') && summary.new === 0) {
    const others = landings.length > 1 ? ' or any other seed' : '';
    return `Could not crawl ${first.url}${others}: ${reasonOf(run.store, first)}.`;
  }
  const [down] = summary.unreachable;
  return down && summary.visited === summary.error ? `Could not reach ${down.host}: ${down.reason}.` : undefined;
}

function followRedirects({ store: { pages } }: Run, id: PageId): PageRow {
  let page = pages.get(id);
  for (let hops = 0; page.sameAs !== null && hops < LIMITS.redirects; hops++) page = pages.get(page.sameAs);
  return page;
}

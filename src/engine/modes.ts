import { reasonOf } from '../deliver/records.js';
import { LIMITS } from '../model/limits.js';
import { isPresent, type PageId } from '../model/page.js';
import type { Watch } from '../model/watch.js';
import type { PageRow } from '../store/pages.js';
import { DueFeeder } from './run/due-feeder.js';
import { drainAndFeed, keepWatching } from './run/keep-watching.js';
import type { Run, RunMode } from './run/run.js';

/** A daily cron job finds yesterday's pages due in a few minutes, and must not leave them for tomorrow. */
const PART_OF_PERIOD_EARLY = 0.05;

/** Visits the queued pages, and ends when none is left. */
export const CRAWL: RunMode = {
  command: 'crawl',
  chargesBudget: true,
  async drive(run) {
    await run.parts.firstCrawl.during('all', () => run.drain());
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
      const { watches, scheduler, sweeper, hints, clock } = run.parts;
      const startedAt = clock.now();
      const untilFor = (payer: Watch): number => startedAt + PART_OF_PERIOD_EARLY * scheduler.periodOf(payer);
      const due = scheduler.served().flatMap(([payer, held]) => {
        if (which === 'failed') return schedule.failed(held);
        return which === 'all' ? schedule.dueOrNoDuplicate(untilFor(payer), held) : schedule.due(untilFor(payer), held);
      });
      run.revisit(due);
      const rereadAfter = hints.rereadAfter();
      sweeper.expire((watch) => startedAt - (which === 'all' ? 0 : (1 - PART_OF_PERIOD_EARLY) * rereadAfter(watch)));
      await run.drain();
      const hinted = new Set<PageId>();
      while (!run.signal.aborted) {
        const more = schedule.dueByHint(startedAt).filter((page) => {
          const payer = watches.isServed(page) && scheduler.payerOf(page);
          return payer && page.at <= Math.max(untilFor(payer), clock.now()) && !hinted.has(page.id);
        });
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
    const { watches, firstCrawl } = run.parts;
    const feeder = new DueFeeder(run);
    const isQueuedByDefault = (id: PageId): boolean =>
      pages.get(id).state === 'queued' && watches.holdersOf(pages.get(id)).includes(watches.default);
    const isFirstCrawl =
      schedule.nextDueAfter(0, watches.pagesOf(watches.default)) === null || run.seeds.some(isQueuedByDefault);
    const drain = (): Promise<void> => drainAndFeed(run, feeder);
    await (isFirstCrawl ? firstCrawl.during(watches.default, drain) : drain());
    // A named watch's trouble is told through its health, and ends no run.
    const problem = watches.all.length > 1 || pages.hasEverStored() ? undefined : whyNothingWasDone(run, run.seeds);
    if (!problem) await keepWatching(run, feeder);
    return problem;
  },
};

/** Visits some known pages, and leaves all else that waits. */
export function visitOf(urls: readonly string[]): RunMode {
  return {
    command: 'refresh',
    chargesBudget: false,
    onlyRequested: true,
    async drive(run) {
      for (const url of urls) run.request(url);
      await run.drain();
      return whyNothingWasDone(run, []);
    },
  };
}

function whyNothingWasDone(run: Run, seeds: readonly PageId[]): string | undefined {
  const summary = run.summary();
  const { seedProblem } = run.parts.sweeper;
  if (seedProblem && summary.pages.ok === 0) return `No page was stored. ${seedProblem}`;
  const landings = seeds
    .flatMap((seed) => followRedirects(run, seed))
    .filter((page) => run.parts.watches.isServed(page) || page.isSeed === 0);
  const [first] = landings;
  if (first && !landings.some(({ state }) => isPresent(state)) && summary.new === 0) {
    const others = landings.length > 1 ? ' or any other seed' : '';
    return `Could not crawl ${first.url}${others}: ${reasonOf(run.store, first)}.`;
  }
  const [down] = summary.unreachable;
  if (!down || summary.visited !== summary.error) return undefined;
  return `Could not ${run.parts.signIns.hasPausedFor(down.reason) ? 'sign in to' : 'reach'} ${down.host}: ${down.reason}.`;
}

/** A seed may have been deleted with its watch during the run. */
function followRedirects({ store: { pages } }: Run, id: PageId): PageRow[] {
  if (pages.urlOf(id) === undefined) return [];
  let page = pages.get(id);
  for (let hops = 0; page.sameAs !== null && hops < LIMITS.redirects; hops++) page = pages.get(page.sameAs);
  return [page];
}

import { MINUTE } from '../../model/duration.js';
import { isoTime } from '../../model/page.js';
import type { DueFeeder } from './due-feeder.js';
import type { Run } from './run.js';

/** Timers stand still while a laptop sleeps, so the wall clock is read again this often. */
const LONGEST_SLEEP = MINUTE;
const GAP_TO_CLOSE_BROWSER = MINUTE;
const FEEDING_INTERVAL = 250;

/** Visits until the frontier is finished. Pages that fall due meanwhile join it, so a long crawl makes no revisit late. */
export async function drainAndFeed(run: Run, feeder: DueFeeder): Promise<void> {
  const timer = setInterval(() => {
    try {
      feeder.feed();
    } catch (error) {
      run.fail(error);
    }
  }, FEEDING_INTERVAL);
  await run.drain().finally(() => clearInterval(timer));
  feeder.rewind();
}

/** Revisits pages as they fall due and the budgets allow, until the run is stopped. */
export async function keepWatching(run: Run, feeder: DueFeeder): Promise<void> {
  const { watches, watchChanges, hints, clock } = run.parts;
  let announced: number | undefined;

  while (!run.signal.aborted) {
    feeder.feed();
    if (run.hasWork()) {
      await drainAndFeed(run, feeder);
      continue;
    }
    watchChanges.endFirstCrawls({ isSweeping: false });
    const wakeAt = Math.min(feeder.nextAt(), run.parts.frontier.readyAt());
    if (wakeAt !== announced) run.emit({ type: 'idle', until: isoTime(wakeAt === Infinity ? null : wakeAt) });
    announced = wakeAt;
    if (wakeAt - clock.now() > GAP_TO_CLOSE_BROWSER) await run.parts.renderer.close();
    const rereads = watches.served.filter(({ hasSeeds }) => hasSeeds).map(hints.rereadAfter());
    const longest = Math.max(Math.min(LONGEST_SLEEP, ...rereads), FEEDING_INTERVAL);
    await run.sleep(Math.max(0, Math.min(wakeAt + 1 - clock.now(), longest)));
  }
}

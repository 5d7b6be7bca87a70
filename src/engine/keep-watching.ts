import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../model/duration.js';
import { isoTime } from '../model/page.js';
import type { Run } from './run.js';

/** Timers stand still while a laptop sleeps, so the wall clock is read again this often. */
const LONGEST_SLEEP = MINUTE;
const GAP_TO_CLOSE_BROWSER = MINUTE;
const FEEDING_INTERVAL = 250;

/** Revisits pages as they fall due, until the run is stopped. */
export async function keepWatching(run: Run): Promise<void> {
  let fedUntil = 0;
  const feed = (): void => {
    // One millisecond short of now, since a visit stored in this millisecond may plan the next for the same one.
    const until = Date.now() - 1;
    run.revisit(run.store.pages.due(Math.min(fedUntil, until), until));
    run.sweeper.expire(until - run.scheduler.period);
    fedUntil = until;
  };
  let announced: number | undefined;

  while (!run.signal.aborted) {
    feed();
    if (run.hasWork()) {
      const feeder = setInterval(() => {
        try {
          feed();
        } catch (error) {
          run.fail(error);
        }
      }, FEEDING_INTERVAL);
      await run.drain().finally(() => clearInterval(feeder));
      // Planning anew may have moved pages into the time already fed.
      fedUntil = 0;
      continue;
    }
    const wakeAt = Math.min(run.store.pages.nextDueAfter(fedUntil) ?? Infinity, run.frontier.readyAt());
    if (wakeAt !== announced) run.emit({ type: 'idle', until: isoTime(wakeAt === Infinity ? null : wakeAt) });
    announced = wakeAt;
    if (wakeAt - Date.now() > GAP_TO_CLOSE_BROWSER) await run.visitor.close();
    await sleep(Math.max(0, Math.min(wakeAt + 1 - Date.now(), LONGEST_SLEEP)), undefined, { signal: run.signal });
  }
}

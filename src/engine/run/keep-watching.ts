import { MINUTE } from '../../model/duration.js';
import { isoTime } from '../../model/page.js';
import type { DuePage } from '../../store/schedule.js';
import type { Run } from './run.js';

/** Timers stand still while a laptop sleeps, so the wall clock is read again this often. */
const LONGEST_SLEEP = MINUTE;
const GAP_TO_CLOSE_BROWSER = MINUTE;
const FEEDING_INTERVAL = 250;
const BATCH = 1000;
const START = { at: 0, id: 0 };

/** Revisits pages as they fall due and the budget allows, until the run is stopped. */
export async function keepWatching(run: Run): Promise<void> {
  const feeder = new DueFeeder(run);
  const { clock } = run.parts;
  let announced: number | undefined;

  while (!run.signal.aborted) {
    feeder.feed();
    if (run.hasWork()) {
      const timer = setInterval(() => {
        try {
          feeder.feed();
        } catch (error) {
          run.fail(error);
        }
      }, FEEDING_INTERVAL);
      await run.drain().finally(() => clearInterval(timer));
      feeder.rewind();
      continue;
    }
    const wakeAt = Math.min(feeder.nextAt(), run.parts.frontier.readyAt());
    if (wakeAt !== announced) run.emit({ type: 'idle', until: isoTime(wakeAt === Infinity ? null : wakeAt) });
    announced = wakeAt;
    if (wakeAt - clock.now() > GAP_TO_CLOSE_BROWSER) await run.parts.renderer.close();
    const longest = Math.min(LONGEST_SLEEP, Math.max(run.parts.hints.rereadAfter(), FEEDING_INTERVAL));
    await run.sleep(Math.max(0, Math.min(wakeAt + 1 - clock.now(), longest)));
  }
}

/** Hands a watch's frontier the pages that are due, longest overdue first, and no more than the budget has earned. */
class DueFeeder {
  /** The last page that was handed over. */
  #cursor: Pick<DuePage, 'at' | 'id'> = START;

  constructor(private readonly run: Run) {}

  feed(): void {
    const { store } = this.run;
    const { scheduler, frontier, sweeper, hints, clock } = this.run.parts;
    // One millisecond short of now, since a visit stored in this millisecond may plan the next for the same one.
    const until = clock.now() - 1;
    // A clock that was set back puts new plans behind the cursor.
    if (scheduler.replanIfNeeded() || until < this.#cursor.at) this.rewind();
    // Pages that wait for a host that is down do not count, so they keep no other page out.
    const room = Math.min(Math.floor(scheduler.budget.balance(until + 1) + 1e-6) - frontier.revisitsUnderWay(), BATCH);
    const due = room > 0 ? store.schedule.dueAfter(this.#cursor, until, room) : [];
    this.#cursor = due.at(-1) ?? this.#cursor;
    this.run.revisit([...due, ...store.schedule.dueByRule(until)].filter((page) => !frontier.holds(page.id)));
    sweeper.expire(until - hints.rereadAfter());
  }

  /** Starts from the earliest due page again, since one may have been left due, or been planned behind the cursor. */
  rewind(): void {
    this.#cursor = START;
  }

  /** When there will be more to feed. */
  nextAt(): number {
    const { store } = this.run;
    const { scheduler, clock } = this.run.parts;
    const [next] = store.schedule.dueAfter(this.#cursor, Number.MAX_SAFE_INTEGER, 1);
    const byRule = store.schedule.nextByRuleAfter(clock.now() - 1) ?? Infinity;
    return Math.min(next ? Math.max(next.at, scheduler.budget.allowsAt(clock.now())) : Infinity, byRule);
  }
}

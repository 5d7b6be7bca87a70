import type { HostId, PageId } from '../../model/page.js';
import type { HoldersId, Watch } from '../../model/watch.js';
import type { LiveWatch } from '../../settings/live-watches.js';
import type { PageStub } from '../../store/pages.js';
import type { DuePage } from '../../store/schedule.js';
import type { Run } from './run.js';

const BATCH = 1000;
/** A watch that has no more than this due goes before the pages that others have waiting on its host. */
const FEW = 20;
const START = { at: 0, id: 0 };

/** Hands the frontier the pages that are due, longest overdue first, and no more than each watch's budget has earned. */
export class DueFeeder {
  /** The last page of each set of holders that was handed over. */
  readonly #cursors = new Map<HoldersId, Pick<DuePage, 'at' | 'id'>>();
  /** The pages that have been handed over, and may still wait, by the watch that pays for them. */
  readonly #fed = new Map<Watch, Map<HostId, Set<PageId>>>();
  #latest = { until: 0, revision: 0 };

  constructor(private readonly run: Run) {}

  feed(): void {
    const { store } = this.run;
    const { watches, scheduler, frontier, sweeper, hints, clock } = this.run.parts;
    // One millisecond short of now, since a visit stored in this millisecond may plan the next for the same one.
    const until = clock.now() - 1;
    // A clock that was set back puts new plans behind the cursors, and a watch that was paused has left its pages there.
    if (scheduler.replanIfNeeded() || until < this.#latest.until || watches.revision !== this.#latest.revision)
      this.rewind();
    this.#latest = { until, revision: watches.revision };
    for (const [holders, at] of store.schedule.firstDue(watches.servedSets)) {
      if (at > until) break;
      const payer = scheduler.payerOf({ holders });
      if (payer) this.#feedSet(holders, payer, until);
    }
    const byRule = store.schedule.dueByRule(until).filter((page) => watches.isServed(page) && !frontier.holds(page.id));
    this.#handOver(byRule, 'back');
    const rereadAfter = hints.rereadAfter();
    sweeper.expire((watch) => until - rereadAfter(watch));
  }

  /** Starts from the earliest due pages again, since one may have been left due, or been planned behind a cursor. */
  rewind(): void {
    this.#cursors.clear();
    for (const watch of this.#fed.keys()) this.#underWay(watch);
  }

  /** When there will be more to feed. */
  nextAt(): number {
    const { schedule } = this.run.store;
    const { watches, scheduler, clock } = this.run.parts;
    let soonest = schedule.nextByRuleAfter(clock.now() - 1, watches.servedPages) ?? Infinity;
    for (const [holders, at] of schedule.firstDue(watches.servedSets)) {
      if (at >= soonest) break;
      const [next] = schedule.dueAfter(holders, this.#cursors.get(holders) ?? START, Number.MAX_SAFE_INTEGER, 1);
      const payer = scheduler.payerOf({ holders });
      if (next && payer)
        soonest = Math.min(soonest, Math.max(next.at, scheduler.of(payer).budget.allowsAt(clock.now())));
    }
    return soonest;
  }

  #feedSet(holders: HoldersId, payer: LiveWatch, until: number): void {
    const { frontier, scheduler } = this.run.parts;
    const underWay = this.#underWay(payer);
    const room = Math.min(Math.floor(scheduler.of(payer).budget.balance(until + 1) + 1e-6) - underWay, BATCH);
    const due =
      room > 0 ? this.run.store.schedule.dueAfter(holders, this.#cursors.get(holders) ?? START, until, room) : [];
    const last = due.at(-1);
    if (!last) return;
    this.#cursors.set(holders, { at: last.at, id: last.id });
    this.#handOver(
      due.filter(({ id }) => !frontier.holds(id)),
      underWay === 0 && due.length <= FEW ? 'front' : 'back',
    );
  }

  #handOver(pages: readonly PageStub[], end: 'front' | 'back'): void {
    const { scheduler } = this.run.parts;
    for (const page of pages) {
      const payer = scheduler.payerOf(page) as LiveWatch;
      scheduler.of(payer).prepare({ isFirstCrawl: false });
      const byHost = this.#fed.get(payer) ?? new Map<HostId, Set<PageId>>();
      this.#fed.set(payer, byHost.set(page.hostId, (byHost.get(page.hostId) ?? new Set()).add(page.id)));
    }
    this.run.revisit(pages, end);
  }

  /** Pages that wait for a host that is down do not count, so they keep no other page out. */
  #underWay(payer: Watch): number {
    const { frontier, throttle } = this.run.parts;
    const byHost = this.#fed.get(payer);
    let count = 0;
    for (const [host, pages] of byHost ?? []) {
      if (throttle.isGivenUp(host)) continue;
      for (const page of pages) if (!frontier.holds(page)) pages.delete(page);
      if (pages.size === 0) byHost?.delete(host);
      count += pages.size;
    }
    if (byHost?.size === 0) this.#fed.delete(payer);
    return count;
  }
}

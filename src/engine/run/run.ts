import { setMaxListeners } from 'node:events';
import type { CrawlEvent, Summary, VisitEvent } from '../../model/events.js';
import { isoTime, type Outcome, type PageId, type Via } from '../../model/page.js';
import { rankIfNeeded } from '../../planning/ranker.js';
import type { RunState } from '../../queries/run-state.js';
import { THREAD_POOL } from '../../reading/thread-pool.js';
import type { PageStub } from '../../store/pages.js';
import type { Store } from '../../store/store.js';
import { TIME_IN_DOUBT } from '../../visit/shortcut-bans.js';
import type { Prepared } from './prepare.js';
import { type RunParts, type RunTraits, wire } from './wiring.js';

/** A kind of run: what feeds its frontier, and when it ends. modes.ts has them all. */
export interface RunMode extends RunTraits {
  readonly command: Summary['command'];
  /** Resolves when the run is over; to a sentence if nothing could be done. */
  drive(run: Run): Promise<string | undefined>;
}

const NOTICES_KEPT = 5;

/** One crawl, refresh or watch. */
export class Run {
  readonly store: Store;
  readonly parts: RunParts;
  /** The first error that stopped the run. */
  failure: { error: unknown } | undefined;
  /** The run fails if none of these can be crawled. */
  seeds: readonly PageId[] = [];
  #notices: { at: string; message: string; holds(): boolean }[] = [];
  readonly #stop = new AbortController();
  readonly #outcomes: Record<Outcome, number> = { new: 0, same: 0, changed: 0, removed: 0, error: 0 };
  readonly #via: Record<Via, number>;
  readonly #corrected = new Set<PageId>();
  readonly #startedAt = performance.now();
  readonly #warnings: readonly string[];
  #alarm = new AbortController();

  constructor(
    readonly mode: RunMode,
    prepared: Prepared,
    readonly emit: (event: CrawlEvent) => void = () => {},
  ) {
    setMaxListeners(0, this.signal);
    this.store = prepared.store;
    this.#warnings = prepared.warnings;
    this.parts = wire(prepared, mode, {
      signal: this.signal,
      notice: (message, holds) => this.notice(message, holds),
      emit: (event) => this.#visited(event),
      fail: this.fail,
      visited: () => this.visits,
    });
    const ways = this.parts.stages.fetchers.map(({ via }) => [via, 0]);
    this.#via = Object.fromEntries(ways.reverse());
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get visits(): number {
    return Object.values(this.#outcomes).reduce((sum, count) => sum + count, 0);
  }

  /** The latest few that are still true, for the dashboard. */
  get notices(): RunState['notices'] {
    this.#notices = this.#notices.filter(({ holds }) => holds());
    return this.#notices.map(({ at, message }) => ({ at, message }));
  }

  readonly stop = (): void => {
    this.#stop.abort();
    this.#alarm.abort();
  };

  readonly fail = (error: unknown): void => {
    this.failure ??= { error };
    this.stop();
  };

  async start(): Promise<void> {
    const { fleet, depths, starter, notifier } = this.parts;
    await fleet?.join(this.signal);
    // A run that was stopped may have left depths too great, and a new depth limit must see the true ones.
    depths.settle();
    this.seeds = await starter.start();
    notifier.update();
    for (const message of this.#warnings) this.notice(message);
  }

  /** Hands pages that are due to the frontier, behind or before those that wait on their hosts. */
  revisit(due: readonly PageStub[], end: 'front' | 'back' = 'back'): void {
    if (due.length === 0) return;
    this.parts.visits.startPass();
    for (const page of end === 'back' ? due : due.toReversed()) this.parts.frontier.revisit(page, end);
    this.parts.throttle.onChange();
  }

  /** Has a known page visited before all others, even during a pause. */
  request(url: string): void {
    const page = this.store.pages.find(url);
    if (!page) return;
    this.parts.visits.startPass();
    this.parts.frontier.rush(page);
  }

  /** Sleeps until the time is up, or the run is woken or stopped. */
  async sleep(ms: number): Promise<void> {
    if (!this.signal.aborted) await this.parts.clock.sleep(ms, this.#alarm.signal).catch(() => {});
    this.#alarm = new AbortController();
  }

  wake(): void {
    this.#alarm.abort();
    this.parts.throttle.onChange();
  }

  hasWork(): boolean {
    return this.parts.sweeper.keepBusy() || !this.parts.frontier.isFinished() || this.#queueDoubted();
  }

  /** Visits until the frontier is finished, or the run is stopped. */
  async drain(): Promise<void> {
    const { order, frontier, throttle, handler, stages, sweeper, depths, scheduler, concurrency } = this.parts;
    const { firstCrawl, sites, watchChanges } = this.parts;
    if (this.signal.aborted) return;
    if (!this.hasWork()) return watchChanges.endFirstCrawls({ isSweeping: false });
    scheduler.prepare((watch) => firstCrawl.isUnderWayFor(watch));
    this.#progress(0);
    // A crawl is sure to render, so Chromium and a thread can start while Crawlee loads.
    if (this.mode.command === 'crawl') for (const part of [this.parts.renderer, THREAD_POOL]) part.prepare();
    const { runLoop } = await import('../../frontier/crawl-loop.js');
    do {
      await runLoop({
        frontier,
        throttle,
        concurrency,
        signal: this.signal,
        urlOf: (page) => this.store.pages.urlOf(page),
        dismiss: (page) => handler.dismiss(page),
        handle: (page, turn) => handler.handle(page, turn),
        expectsMore: () => sweeper.keepBusy(),
        fail: this.fail,
      });
    } while (!this.signal.aborted && this.#queueDoubted());
    if (this.failure) return;
    for (const event of stages.recording.strand()) this.#visited(event);
    this.parts.moves.settleAll();
    order.save();
    if (!this.signal.aborted) {
      sites.judge();
      watchChanges.endFirstCrawls({ isSweeping: false });
      depths.settle();
      await rankIfNeeded(this.store, this.signal);
    }
    scheduler.replanIfNeeded();
  }

  /** A notice about a passing state is shown only for as long as it `holds`. */
  notice(message: string, holds = (): boolean => true): void {
    this.#notices = [...this.#notices, { at: isoTime(this.parts.clock.now()), message, holds }].slice(-NOTICES_KEPT);
    this.emit({ type: 'notice', message });
  }

  summary(): Summary {
    const { pages, skipped } = this.store.stats.pages();
    return {
      type: 'summary',
      command: this.mode.command,
      visited: this.visits,
      ...this.#outcomes,
      via: { ...this.#via },
      seconds: Math.round(performance.now() - this.#startedAt) / 1000,
      interrupted: this.signal.aborted,
      pages,
      skipped,
      unreachable: [...this.parts.health.givenUp.values()],
      nextVisitAt: isoTime(this.store.schedule.nextDueAfter(0, this.parts.watches.servedPages)),
    };
  }

  /** Queues the routed and parsed pages that a failed check has put in doubt, once in a run. Returns whether there were any. */
  #queueDoubted(): boolean {
    const { frontier, watches, clock } = this.parts;
    const doubted = this.store.inputs
      .inDoubt(clock.now() - TIME_IN_DOUBT)
      .filter((page) => !this.#corrected.has(page.id) && watches.isServed(page));
    for (const page of doubted) {
      this.#corrected.add(page.id);
      frontier.revisit(page);
    }
    return doubted.length > 0;
  }

  #visited(event: VisitEvent): void {
    this.#outcomes[event.outcome]++;
    this.#via[event.via]++;
    this.parts.concurrency.noteVisit(event.via);
    this.emit(event);
    // The page still holds its lease, and so still counts in the frontier's size.
    this.#progress(1);
    this.parts.order.saveIfDue();
  }

  #progress(finishing: number): void {
    this.emit({ type: 'progress', visited: this.visits, waiting: Math.max(this.parts.frontier.size - finishing, 0) });
  }
}

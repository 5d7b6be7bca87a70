import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { TIME_IN_DOUBT } from '../../fetch/route/route-fetcher.js';
import type { CrawlEvent, Summary, VisitEvent } from '../../model/events.js';
import { isoTime, type Outcome, type PageId, type Via } from '../../model/page.js';
import { rankIfNeeded } from '../../planning/ranker.js';
import type { PageStub } from '../../store/pages.js';
import type { Store } from '../../store/store.js';
import type { RunOptions } from '../options.js';
import type { Prepared } from './prepare.js';
import { Desk } from './run-control.js';
import { buildParts, type RunParts } from './wiring.js';

/** One crawl, refresh or watch. */
export class Run {
  readonly store: Store;
  readonly parts: RunParts;
  readonly desk: Desk;
  /** The first error that stopped the run. */
  failure: { error: unknown } | undefined;
  readonly #stop = new AbortController();
  readonly #outcomes: Record<Outcome, number> = { new: 0, same: 0, changed: 0, removed: 0, error: 0 };
  readonly #via: Record<Via, number> = { render: 0, route: 0, revalidate: 0 };
  readonly #redone = new Set<PageId>();
  readonly #startedAt = performance.now();
  #alarm = new AbortController();

  constructor(
    private readonly command: Summary['command'],
    prepared: Prepared,
    private readonly options: RunOptions,
    readonly mode: { readonly chargesBudget: boolean; readonly onlyRequested: boolean },
  ) {
    setMaxListeners(0, this.signal);
    this.store = prepared.store;
    this.parts = buildParts(prepared, {
      signal: this.signal,
      mode,
      isWatching: command === 'watch',
      onPage: options.onPage,
      notice: (message) => this.emit({ type: 'notice', message }),
      emit: (event) => this.#visited(event),
      fail: this.fail,
    });
    this.desk = new Desk(this, command, prepared.folder);
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  readonly stop = (): void => {
    this.#stop.abort();
    this.#alarm.abort();
  };

  readonly fail = (error: unknown): void => {
    this.failure ??= { error };
    this.stop();
  };

  /** Starts a pass: nothing that was fetched before now is used again. */
  revisit(due: readonly PageStub[]): void {
    if (due.length === 0) return;
    this.#startPass();
    for (const page of due) this.parts.frontier.revisit(page);
    this.parts.throttle.onChange();
  }

  /** Visits a known page before all others, even during a pause. */
  rush(url: string): void {
    const page = this.store.pages.find(url);
    if (!page) return;
    this.#startPass();
    this.parts.frontier.rush(page);
  }

  /** Sleeps until the time is up, or the run is woken or stopped. */
  async nap(ms: number): Promise<void> {
    if (!this.signal.aborted) await sleep(ms, undefined, { signal: this.#alarm.signal }).catch(() => {});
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
    if (this.signal.aborted || !this.hasWork()) return;
    const { frontier, throttle, job, sweeper, depths, scheduler, concurrency } = this.parts;
    scheduler.prepare({ isFirstCrawl: this.parts.firstCrawl.isUnderWay });
    this.#progress(0);
    // A first crawl will render, and Chromium can start while Crawlee loads.
    if (this.command === 'crawl') this.parts.renderer.prepare();
    const { runLoop } = await import('../../frontier/crawl-loop.js');
    do {
      await runLoop({
        frontier,
        throttle,
        concurrency,
        signal: this.signal,
        urlOf: (page) => this.store.pages.get(page).requestUrl,
        dismiss: (page) => job.dismiss(page),
        handle: (page, turn) => job.run(page, turn),
        expectsMore: () => sweeper.keepBusy(),
        fail: this.fail,
      });
    } while (!this.signal.aborted && this.#queueDoubted());
    if (this.failure) return;
    job.reportStranded();
    this.parts.order.save();
    if (!this.signal.aborted) {
      depths.settle();
      await rankIfNeeded(this.store, this.signal);
    }
    scheduler.replanIfNeeded();
  }

  emit(event: CrawlEvent): void {
    this.desk.saw(event);
    this.options.onEvent?.(event);
  }

  summary(): Summary {
    const { pages, skipped } = this.store.stats.pages();
    return {
      type: 'summary',
      command: this.command,
      visited: this.visits,
      ...this.#outcomes,
      via: { ...this.#via },
      seconds: Math.round(performance.now() - this.#startedAt) / 1000,
      interrupted: this.signal.aborted,
      pages,
      skipped,
      unreachable: [...this.parts.health.givenUp.values()],
      nextVisitAt: isoTime(this.store.schedule.nextDueAfter(0)),
    };
  }

  async close(): Promise<void> {
    const { renderer, fleet, sweeper, notifier, http, network } = this.parts;
    this.stop();
    await Promise.allSettled([this.desk.close(), renderer.close(), sweeper.close(), notifier.close(), http.close()]);
    await Promise.all([network.close(), fleet?.leave()]);
  }

  get visits(): number {
    return Object.values(this.#outcomes).reduce((sum, count) => sum + count, 0);
  }

  #startPass(): void {
    this.parts.loader.freshSince = Date.now();
    this.parts.replies.startPass();
  }

  /** Returns whether there were pages whose routed copy is in doubt, and that this run has not yet drawn again. */
  #queueDoubted(): boolean {
    const doubted = this.store.inputs.inDoubt(Date.now() - TIME_IN_DOUBT).filter(({ id }) => !this.#redone.has(id));
    for (const page of doubted) {
      this.#redone.add(page.id);
      this.parts.frontier.revisit(page);
    }
    return doubted.length > 0;
  }

  #visited(event: VisitEvent): void {
    this.#outcomes[event.outcome]++;
    this.#via[event.via]++;
    this.emit(event);
    this.#progress(1);
    this.parts.order.saveIfDue();
  }

  /** A page that was just reported still holds its lease. */
  #progress(finishing: number): void {
    this.emit({ type: 'progress', visited: this.visits, waiting: Math.max(this.parts.frontier.size - finishing, 0) });
  }
}

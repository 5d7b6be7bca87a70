import { AsyncResource } from 'node:async_hooks';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import {
  BasicCrawler,
  Configuration,
  type Dictionary,
  EventManager,
  Log,
  LogLevel,
  Request,
  type RequestProvider,
  RetryRequestError,
} from '@crawlee/basic';
import type { PageId } from '../model/page.js';
import { type Concurrency, FairSlots } from './fair-slots.js';
import type { Frontier } from './frontier.js';
import { RequestAdapter } from './request-adapter.js';
import type { Throttle, Turn } from './throttle.js';

export interface LoopParts {
  readonly frontier: Frontier;
  readonly throttle: Throttle;
  /** How many pages are leased at once. */
  readonly concurrency: Concurrency;
  readonly signal: AbortSignal;
  urlOf(page: PageId): string;
  /** Skips a leased page that is not worth a visit, before Crawlee makes a request for it. Returns whether it did. */
  dismiss?(page: PageId): boolean;
  /** Visits a leased page. Returns the time of another try, or undefined when the page is done. A rejection ends the loop. */
  handle(page: PageId, turn: Turn): Promise<number | undefined>;
  /** Whether more pages may still come, as from a sitemap. It is asked whenever the loop looks for work. */
  expectsMore(): boolean;
  /** Must fire `signal`. */
  fail(error: unknown): void;
}

/** Each visit has a deadline of its own; Crawlee's is set so high that it never fires. */
const HANDLER_TIMEOUT_SECONDS = 10 * 24 * 3600;
const DISMISSALS_AT_A_STRETCH = 50;
const LONGEST_SLEEP = 60_000;

/** What a leased page holds: its host's turn, and one of the run's slots. */
interface Claim {
  readonly turn: Turn;
  release(): void;
}

class StoredQueue extends RequestAdapter {
  readonly claims = new Map<PageId, Claim>();
  readonly slots: FairSlots;

  constructor(private readonly parts: LoopParts) {
    super(parts.frontier);
    this.slots = new FairSlots(parts.concurrency, parts.throttle.stalls);
  }

  /** Crawlee insists that a queue has this method. */
  addRequest(): never {
    throw new Error("Pages join this queue in their linking page's transaction.");
  }

  /** Crawlee would log what a strategy throws, and ask again. */
  override async fetchNextRequest<Data extends Dictionary = Dictionary>(): Promise<Request<Data> | null> {
    const { frontier, signal } = this.parts;
    try {
      for (let dismissed = 1; !signal.aborted && !this.slots.isFull; dismissed++) {
        const page = frontier.lease();
        if (page === undefined) break;
        if (!this.parts.dismiss?.(page)) return this.requestFor(page) as Request<Data>;
        frontier.finish(page);
        if (dismissed % DISMISSALS_AT_A_STRETCH === 0) await yieldToEventLoop();
      }
    } catch (error) {
      this.parts.fail(error);
    }
    return null;
  }

  protected requestFor(page: PageId): Request {
    const { throttle, concurrency } = this.parts;
    const host = this.frontier.hostOf(page);
    const [turn, endVisit] = [throttle.take(host), throttle.stalls.startVisit(host)];
    throttle.stalls.slots = concurrency.now();
    this.slots.take(host);
    const release = (): void => {
      this.claims.delete(page);
      this.slots.release(host);
      endVisit();
      turn.end();
    };
    this.claims.set(page, { turn, release });
    return Object.assign(new Request({ url: this.parts.urlOf(page), uniqueKey: String(page) }), { id: String(page) });
  }
}

/** Unlike Crawlee's usual one, it does not list the machine's processes every second. */
class QuietEvents extends EventManager {}

/** Crawlee keeps nothing on disk, purges nothing and logs nothing. */
function isolatedConfiguration(): Configuration {
  const config = new Configuration({
    purgeOnStart: false,
    memoryMbytes: 4096,
    storageClientOptions: { persistStorage: false, writeMetadata: false },
  });
  config.useEventManager(new QuietEvents(config));
  // With a teardown, Crawlee sets a timer that keeps the process alive for a second more.
  const client = Object.assign(Object.create(config.getStorageClient()), {
    teardown: undefined,
    purge: undefined,
    setStatusMessage: undefined,
  });
  config.useStorageClient(client);
  return config;
}

/** Runs Crawlee over the frontier until that is finished, or the signal fires. */
export async function runLoop(parts: LoopParts): Promise<void> {
  const { frontier, throttle, concurrency, signal } = parts;
  const queue = new StoredQueue(parts);
  const mostVisits = concurrency.most + (concurrency.spare ?? 0);
  const ownListeners = new Set(process.listeners('SIGINT'));
  let hasEnded = false;
  let cancelAlarm = (): void => {};
  // Without the binding, each visit would start in the async context of the last, which keeps every visit in memory.
  const wake = AsyncResource.bind((): void => void crawler.autoscaledPool?.notify());

  const crawler = new BasicCrawler(
    {
      requestQueue: queue as unknown as RequestProvider,
      minConcurrency: mostVisits,
      maxConcurrency: mostVisits,
      useSessionPool: false,
      requestHandlerTimeoutSecs: HANDLER_TIMEOUT_SECONDS,
      statisticsOptions: { persistenceOptions: { enable: false } },
      log: new Log({ level: LogLevel.OFF }),
      autoscaledPoolOptions: {
        async isTaskReadyFunction(): Promise<boolean> {
          // Crawlee takes Ctrl-C for itself, which is for freshet's caller to handle.
          for (const listener of process.listeners('SIGINT')) {
            if (listener.name === 'sigintHandler' && !ownListeners.has(listener)) process.off('SIGINT', listener);
          }
          cancelAlarm();
          if (signal.aborted || hasEnded) return false;
          parts.expectsMore();
          if (queue.slots.isFull) return false;
          if (frontier.readyAt() <= frontier.clock.now()) return true;
          cancelAlarm = frontier.clock.after(Math.min(frontier.readyAt() - frontier.clock.now(), LONGEST_SLEEP), wake);
          return false;
        },
        isFinishedFunction: async () => signal.aborted || (frontier.isFinished() && !parts.expectsMore()),
      },
      async requestHandler({ request }): Promise<void> {
        const page = Number(request.id);
        // Crawlee schedules three checks for work with each request. Without this pause, all would find some, and multiply.
        await yieldToEventLoop();
        const { turn, release } = queue.claims.get(page) as Claim;
        const retryAt = await parts
          .handle(page, turn)
          .catch((error: unknown) => void (signal.aborted || parts.fail(error)));
        release();
        if (retryAt === undefined) return;
        queue.retryTimes.set(page, retryAt);
        throw new RetryRequestError();
      },
    },
    isolatedConfiguration(),
  );

  throttle.onChange = wake;
  throttle.admits = (host) => queue.slots.admits(host);
  signal.addEventListener('abort', wake);
  try {
    await crawler.run();
  } finally {
    hasEnded = true;
    signal.removeEventListener('abort', wake);
    cancelAlarm();
  }
}

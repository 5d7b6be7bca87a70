import type { Page } from 'playwright';
import type { Clock } from '../model/clock.js';
import type { CrawlEvent, VisitEvent } from '../model/events.js';
import type { SettingsInput } from '../model/settings.js';
import type { WatchInput } from '../model/watch.js';
import type { CreateStrategy } from '../planning/ordering.js';

/** When to wait for a person, and how. */
export interface Pausing {
  readonly on: readonly ('visit' | 'error' | 'change')[];
  /** Resolves when the run may go on. A key in the browser's window resolves `key`. */
  wait(visit: VisitEvent, key: Promise<void> | undefined, signal: AbortSignal): Promise<void>;
}

export interface StrategyOption {
  /** Which page goes next: a strategy's name, or a function that makes your own. The storage keeps only a name. */
  strategy?: SettingsInput['strategy'] | CreateStrategy;
}

/** Takes a user's own strategy out of the options, which leaves plain data. */
export function splitStrategy({ strategy, ...rest }: StrategyOption): [own: CreateStrategy | undefined, rest: object] {
  return typeof strategy === 'function' ? [strategy, rest] : [undefined, { ...rest, strategy }];
}

/** Settings, which the storage keeps, and what concerns one run alone. */
export interface RunOptions extends Omit<SettingsInput, 'strategy'>, StrategyOption {
  /** The folder that holds the crawl; `./storage` by default. */
  storage?: string;
  /** Narrows the run to one watch, which also gets the seeds and settings that are given. Otherwise they go to `default`. */
  watch?: string;
  /** Watches to add or change first. The other settings are their defaults. */
  watches?: readonly WatchInput[];
  /** Shows the browser. */
  headed?: boolean;
  /** A pause on each page, such as `500ms`. */
  slowMo?: string;
  /** Keeps a Playwright trace and a screenshot of each failed visit, in the storage's `traces` folder. */
  trace?: boolean;
  /** Hands the visits to the workers on this Redis, as in `redis://:password@host:6379`. */
  redis?: string;
  /** @internal */
  pausing?: Pausing;
  /** @internal */
  clock?: Clock;
  /** Stops the run. Nothing finished is lost, and the summary says `interrupted`. */
  signal?: AbortSignal;
  /** Gets each event as it happens. If it throws, the run stops and rejects with that error. */
  onEvent?: (event: CrawlEvent) => void;
  /** Gets each settled page before its snapshot is taken, at every load. What it does to the page is stored. */
  onPage?: (page: Page) => void | Promise<void>;
}

export interface CrawlOptions extends RunOptions {
  /** Where to start. A storage that has seeds needs none. A seed may hold a range, as in `/item/[1-500]`. */
  seeds?: readonly string[];
}

export interface RefreshOptions extends RunOptions {
  /** Revisits every page, due or not. */
  all?: boolean;
  /** Tries the pages whose latest visit failed, in place of those that are due. */
  failed?: boolean;
  /** Revisits just these pages, due or not. */
  urls?: readonly string[];
}

import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { chosenBrowser, findBrowser } from '../../browser/find-browser.js';
import { type BrowserOptions, checkDisplay } from '../../browser/launch.js';
import { checkSelectors } from '../../content/selectors.js';
import { mayHoldFeed } from '../../deliver/notify/feed-file.js';
import { checkSettings } from '../../model/check-settings.js';
import { DEFAULTS } from '../../model/choices.js';
import { type Clock, SYSTEM_CLOCK } from '../../model/clock.js';
import { parseDuration } from '../../model/duration.js';
import { FreshetError } from '../../model/errors.js';
import { readTypedSeeds, type TypedSeed } from '../../model/range.js';
import { checkTopic, mergeSettings, resolveSettings, type Settings } from '../../model/settings.js';
import type { CreateStrategy } from '../../planning/ordering.js';
import { StoredCredentials, splitAccess } from '../../settings/credentials.js';
import { SettingsFile } from '../../store/settings-file.js';
import { explainStorageError } from '../../store/storage-error.js';
import { NoCrawlError, Store } from '../../store/store.js';
import { type CrawlOptions, type Pausing, splitStrategy } from '../options.js';
import type { Remote } from './remote.js';

export interface Prepared {
  readonly store: Store;
  readonly settings: Settings;
  readonly credentials: StoredCredentials;
  readonly clock: Clock;
  readonly browser: BrowserOptions;
  readonly onPage: CrawlOptions['onPage'];
  readonly remote: Remote | undefined;
  /** If not, a coordinator uses all the tabs that its workers have. */
  readonly isConcurrencyChosen: boolean;
  /** A pause after each visit, in milliseconds. */
  readonly slowMo: number;
  readonly pausing: Pausing | undefined;
  readonly seeds: readonly TypedSeed[];
  /** Puts the stored settings back to what they were before this run. */
  undoSettings(): void;
  readonly ownStrategy: CreateStrategy | undefined;
}

/** Checks a run's options, takes the storage and saves the settings. Bad options are refused before anything is written. */
export async function prepare(command: 'crawl' | 'refresh' | 'watch', options: CrawlOptions): Promise<Prepared> {
  const {
    storage = DEFAULTS.storage,
    seeds: typed = [],
    headed = false,
    // Without a pause, the overlay on a page would be gone before anyone saw it.
    slowMo = headed ? '500ms' : '0ms',
    trace: traces = false,
    pausing,
    clock = SYSTEM_CLOCK,
    redis,
    signal,
    onEvent,
    onPage,
    ...rest
  } = options;
  const [ownStrategy, plain] = splitStrategy(rest);
  const [access, given] = splitAccess(checkSettings(plain));
  // The path is made absolute, since a later run may start in another folder.
  if (given.feed) given.feed = checkedFeedPath(given.feed);
  const seeds = readTypedSeeds([typed].flat());
  const pause = parseDuration(String(slowMo));
  if (pause === undefined)
    throw new FreshetError('usage', `--slow-mo must be a duration with a unit, such as 500ms, not "${slowMo}".`);
  checkSelectors(resolveSettings(given).rules);
  if (seeds.length === 0 && !Store.exists(storage)) {
    throw command === 'refresh'
      ? new NoCrawlError(storage)
      : new FreshetError(
          'usage',
          `There is nothing to ${command} yet; give a URL, as in "freshet ${command} https://example.com".`,
        );
  }
  if (!Store.exists(storage)) checkTopic(resolveSettings(given), given);
  const local = (headed && '--headed') || (traces && '--trace') || (onPage && 'onPage');
  if (redis !== undefined && local)
    throw new FreshetError('usage', `${local} needs a browser on this machine, so it does not go with --redis.`);
  if (headed) checkDisplay();
  const remote = redis === undefined ? undefined : await (await import('./remote.js')).reachRedis(redis, signal);

  const store = Store.openForWriting(storage);
  try {
    const file = new SettingsFile(storage);
    const stored = file.read();
    const merged = mergeSettings(stored, given);
    const settings = resolveSettings(merged, availableParallelism());
    checkTopic(settings, given);
    checkSelectors(settings.rules);
    // A refresh may need no browser, and a coordinator needs none.
    const executablePath = await (command === 'refresh' || remote ? chosenBrowser : findBrowser)(
      given.browser ?? undefined,
      settings.browser,
    );
    file.write(given.browser ? { ...merged, browser: executablePath } : merged);
    return {
      store,
      settings: {
        ...settings,
        // A person follows one page at a time, and wants to see each.
        ...((headed || traces || pausing) && { concurrency: 1 }),
        ...((headed || traces) && { parse: false, revalidate: false }),
        // A coordinator leaves the reading of pages to its workers.
        ...(remote && { parse: false }),
        // A hook may do anything to a page, so no shortcut can stand for a load.
        ...(onPage && { route: false, parse: false, revalidate: false }),
      },
      credentials: new StoredCredentials(storage, access, true),
      browser: { executablePath, headed, traces, emulation: settings.emulation, click: settings.click },
      clock,
      onPage,
      remote,
      isConcurrencyChosen: pausing !== undefined || typeof merged.concurrency === 'number',
      slowMo: pause,
      pausing,
      seeds,
      ownStrategy,
      undoSettings: () => file.write(stored),
    };
  } catch (error) {
    store.close();
    throw explainStorageError(error, storage);
  }
}

function checkedFeedPath(typed: string): string {
  const path = resolve(typed);
  if (!mayHoldFeed(path))
    throw new FreshetError('usage', `The feed would overwrite ${typed}, which is something else; name a new one.`);
  return path;
}

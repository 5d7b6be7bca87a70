import { availableParallelism } from 'node:os';
import { chosenBrowser, findBrowser } from '../../browser/find-browser.js';
import { type BrowserOptions, checkDisplay } from '../../browser/launch.js';
import { checkSelectors } from '../../content/selectors.js';
import { withCheckedFeed } from '../../deliver/notify/feed-file.js';
import { checkSettings } from '../../model/check-settings.js';
import { checkWatches } from '../../model/check-watch.js';
import { DEFAULTS } from '../../model/choices.js';
import { type Clock, SYSTEM_CLOCK } from '../../model/clock.js';
import { parseDuration } from '../../model/duration.js';
import { FreshetError } from '../../model/errors.js';
import { mailServerOf, smtpOf } from '../../model/mail.js';
import { readTypedSeeds, type TypedSeed } from '../../model/range.js';
import { checkTopic, overlaySettings, resolveSettings, type Settings } from '../../model/settings.js';
import { DEFAULT_WATCH, splitStorageSettings } from '../../model/watch.js';
import type { CreateStrategy } from '../../planning/ordering.js';
import { StoredCredentials, splitAccess } from '../../settings/credentials.js';
import { CredentialsFile } from '../../store/credentials-file.js';
import { explainStorageError } from '../../store/storage-error.js';
import { NoCrawlError, Store } from '../../store/store.js';
import { type CrawlOptions, type Pausing, splitStrategy } from '../options.js';
import type { Remote } from './remote.js';
import { RunSettings } from './run-settings.js';

export interface Prepared {
  readonly store: Store;
  /** The one watch that the run serves. */
  readonly only: string | undefined;
  /** The storage's settings, with those of the watch that the run's seeds and settings were given for. */
  readonly settings: Settings;
  /** What the run itself sets for every watch. */
  readonly overrides: Partial<Settings>;
  /** For the user, about the settings that were given. */
  readonly warnings: readonly string[];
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
    watch: only,
    watches: configured,
    ...rest
  } = options;
  const [ownStrategy, plain] = splitStrategy(rest);
  const checked = withCheckedFeed(checkSettings(plain));
  const seeds = readTypedSeeds([typed].flat());
  const [ofStorage, defaults] = splitStorageSettings(checked);
  const listed = checkWatches(configured ?? [], () => 'The option "watches"').map((one) => ({
    ...overlaySettings(defaults, withCheckedFeed(one)),
    name: one.name,
  }));
  const [access, given] = splitAccess(listed.length > 0 && seeds.length === 0 ? ofStorage : checked);
  if ([given.email ?? []].flat().length > 0)
    mailServerOf(access.smtp ?? smtpOf(new CredentialsFile(storage).read(only)));
  const pause = parseDuration(String(slowMo));
  if (pause === undefined)
    throw new FreshetError('usage', `--slow-mo must be a duration with a unit, such as 500ms, not "${slowMo}".`);
  checkSelectors(resolveSettings(given).rules);
  if (seeds.length + listed.length === 0 && !Store.exists(storage)) {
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
    const change = new RunSettings(store, { only, listed, given, seeds: [typed].flat() });
    const merged = change.merged();
    const settings = resolveSettings(merged, availableParallelism());
    checkTopic(settings, given);
    checkSelectors(settings.rules);
    // A refresh may need no browser, and a coordinator needs none.
    const executablePath = await (command === 'refresh' || remote ? chosenBrowser : findBrowser)(
      given.browser ?? undefined,
      settings.browser,
    );
    change.save(given.browser ? { browser: executablePath } : {});
    const overrides = {
      // A person follows one page at a time, and wants to see each.
      ...((headed || traces || pausing) && { concurrency: 1 }),
      ...((headed || traces) && { parse: false, revalidate: false }),
      // A coordinator leaves the reading of pages to its workers.
      ...(remote && { parse: false }),
      // A hook may do anything to a page, so no shortcut can stand for a load.
      ...(onPage && { route: false, parse: false, revalidate: false }),
    };
    return {
      store,
      only,
      settings: { ...settings, ...overrides },
      overrides,
      warnings: change.warnings(),
      credentials: new StoredCredentials(storage, access, true, only ?? DEFAULT_WATCH),
      browser: { executablePath, headed, traces, emulation: settings.emulation, click: settings.click },
      clock,
      onPage,
      remote,
      isConcurrencyChosen: pausing !== undefined || typeof merged.concurrency === 'number',
      slowMo: pause,
      pausing,
      seeds,
      ownStrategy,
      undoSettings: () => change.undo(),
    };
  } catch (error) {
    store.close();
    throw explainStorageError(error, storage);
  }
}

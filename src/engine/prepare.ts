import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { checkSelector } from '../content/selectors.js';
import { DEFAULTS } from '../model/choices.js';
import { parseDuration } from '../model/duration.js';
import { FreshetError } from '../model/errors.js';
import { checkSettings, mergeSettings, resolveSettings, type Settings } from '../model/settings.js';
import { type Address, readTypedUrl } from '../model/url.js';
import { SettingsFile } from '../store/settings-file.js';
import { explainStorageError } from '../store/storage-error.js';
import { noCrawlIn, Store } from '../store/store.js';
import { findBrowser } from '../visit/find-browser.js';
import { type BrowserOptions, checkDisplay } from '../visit/launch.js';
import type { CrawlOptions } from './options.js';

export interface Prepared {
  readonly folder: string;
  readonly store: Store;
  readonly settings: Settings;
  readonly browser: BrowserOptions;
  /** For each seed, the addresses that it may stand for. */
  readonly seeds: readonly (readonly [Address, ...Address[]])[];
}

/** Checks a run's options, takes the storage and saves the settings. Wrong input is refused before anything is written. */
export async function prepare(command: 'crawl' | 'refresh' | 'watch', options: CrawlOptions): Promise<Prepared> {
  const {
    storage = DEFAULTS.storage,
    seeds: typed = [],
    headed = false,
    slowMo = '0ms',
    signal: _,
    onEvent,
    onPage,
    ...rest
  } = options;
  const given = checkSettings(rest);
  const seeds = [typed].flat().map(readTypedUrl);
  const pause = parseDuration(String(slowMo));
  if (pause === undefined)
    throw new FreshetError('usage', `--slow-mo must be a duration with a unit, such as 500ms, not "${slowMo}".`);
  for (const selector of [given.content ?? [], given.ignore ?? []].flat()) checkSelector(selector);
  if (seeds.length === 0 && !Store.exists(storage)) {
    throw command === 'refresh'
      ? noCrawlIn(storage)
      : new FreshetError(
          'usage',
          `There is nothing to ${command} yet; give a URL, as in "freshet ${command} https://example.com".`,
        );
  }
  if (headed) checkDisplay();

  const store = Store.openForWriting(storage);
  try {
    const file = new SettingsFile(storage);
    const merged = mergeSettings(file.read(), given);
    const settings = resolveSettings(merged, availableParallelism());
    for (const selector of [...settings.content, ...settings.ignore]) checkSelector(selector);
    const executablePath = await findBrowser(given.browser ?? undefined, settings.browser);
    file.write(given.browser ? { ...merged, browser: executablePath } : merged);
    return {
      folder: resolve(storage),
      store,
      // A person can follow one page at a time.
      settings: headed && !given.concurrency ? { ...settings, concurrency: 1 } : settings,
      browser: { executablePath, headed, slowMo: pause },
      seeds,
    };
  } catch (error) {
    store.close();
    throw explainStorageError(error, storage);
  }
}

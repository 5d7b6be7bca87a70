import { reasonOf } from '../deliver/records.js';
import { FreshetError } from '../model/errors.js';
import { listedWatches } from '../model/watch-list.js';
import { SettingsFile } from '../store/settings-file.js';
import { ask, findPage } from './queries.js';
import { pagesOfWatch } from './watch-filter.js';

/** The stored URLs of pages that a person asks to have visited now. Refuses any that no run would visit. */
export function visitableUrls(storage: string, typed: readonly string[], only?: string): string[] {
  const watches = listedWatches(new SettingsFile(storage).read());
  return ask(storage, (store) => {
    const wanted = pagesOfWatch(store, only);
    return typed.map((url) => {
      const page = findPage(store, url);
      if (!page) throw new FreshetError('usage', `${url} is not in this storage; add it as a site.`);
      if (page.state === 'skipped' && page.visitedAt === null)
        throw new FreshetError(
          'usage',
          `${page.url} is skipped (${reasonOf(store, page)}); add it as a site to have it visited.`,
        );
      if (wanted && !wanted.includes(page.holders))
        throw new FreshetError('usage', `The watch "${only}" does not hold ${page.url}.`);
      const names = store.watches.namesOf(page);
      const holders = watches.filter(({ name }) => names.includes(name));
      if (holders.length === 0) throw new FreshetError('usage', `No watch holds ${page.url} any more; add one for it.`);
      if (holders.every(({ isPaused }) => isPaused))
        throw new FreshetError(
          'usage',
          `${page.url} belongs to the paused watch "${holders[0]?.name}"; resume that first.`,
        );
      const isFull = ({ name, settings: { maxPages } }: (typeof holders)[number]): boolean =>
        store.stats.storedPages(store.watches.pagesOf(name)) >= (maxPages ?? Infinity);
      if (page.state === 'queued' && holders.every(isFull)) throw limitReached(holders[0]?.settings.maxPages ?? 0);
      return page.url;
    });
  });
}

export function limitReached(most: number): FreshetError {
  return new FreshetError(
    'failure',
    `This watch has reached its limit of ${most} pages; a crawl or watch with a higher --max-pages lifts it.`,
  );
}

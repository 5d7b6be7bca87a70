import { FreshetError } from '../model/errors.js';
import type { Among } from '../model/watch.js';
import { type ListedWatch, listedWatches, watchNamed } from '../model/watch-list.js';
import { watchesOf } from '../settings/stored-watches.js';
import type { Tables } from '../store/store.js';

export type WatchTables = Tables<'folder' | 'settings' | 'watches'>;

/** The pages of the watch that a query is narrowed to, if it is. An unknown name is refused. */
export function pagesOfWatch(store: WatchTables, name: string | undefined): Among {
  if (name === undefined) return undefined;
  return store.watches.pagesOf(watchNamed(watchesOf(store, store.settings.read()), name).name);
}

/** Narrows some pages to those that will be visited, since a watch that holds them is not paused. */
export function activeAmong(store: WatchTables, pages: Among): Among {
  const watches = readableWatches(store) ?? [];
  if (!watches.some(({ isPaused }) => isPaused)) return pages;
  const active = new Set(watches.flatMap(({ name, isPaused }) => (isPaused ? [] : store.watches.pagesOf(name))));
  return pages?.filter((set) => active.has(set)) ?? [...active];
}

/** The watches that the settings file lists, unless it is damaged. */
export function readableWatches(store: Tables<'settings'>): ListedWatch[] | undefined {
  return readably(() => listedWatches(store.settings.read()));
}

/** Undefined if the settings file is damaged, which must not keep anyone from their pages. */
export function readably<Answer>(read: () => Answer): Answer | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof FreshetError) return undefined;
    throw error;
  }
}

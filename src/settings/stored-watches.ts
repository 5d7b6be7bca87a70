import { readTypedSeed } from '../model/range.js';
import { siteOf } from '../model/url.js';
import { DEFAULT_WATCH, DEFAULT_WATCH_ID } from '../model/watch.js';
import { type ListedWatch, listedWatches, type StoredSettings } from '../model/watch-list.js';
import { SettingsFile } from '../store/settings-file.js';
import { NoCrawlError, Store, type Tables } from '../store/store.js';

export interface StoredWatch extends ListedWatch {
  readonly seeds: readonly string[];
}

/** The watches that have seeds, oldest first. */
export function watchesOf(store: Tables<'watches'> | undefined, stored: StoredSettings): StoredWatch[] {
  const unlisted = (): string[] =>
    (store?.watches.seeds(DEFAULT_WATCH_ID) ?? []).flatMap(({ url, kind }) => (kind === 'redirect' ? [] : url));
  return listedWatches(stored)
    .map((watch) => ({ ...watch, seeds: watch.seeds ?? unlisted() }))
    .filter(({ seeds }) => seeds.length > 0);
}

export function storedWatches(storage: string, stored = new SettingsFile(storage).read()): StoredWatch[] {
  let store: Store | undefined;
  try {
    store = Store.openForReading(storage);
  } catch (error) {
    if (!(error instanceof NoCrawlError)) throw error;
  }
  try {
    return watchesOf(store, stored);
  } finally {
    store?.close();
  }
}

/** The addresses that typed seeds most likely stand for. */
export function likelyUrls(seeds: readonly string[]): string[] {
  return seeds.map((seed) => readTypedSeed(seed).choices[0].url);
}

/** The watch that a command about one URL means if it names none: the one that reads the page, or else one with a seed on its site. */
export function watchFor(storage: string, url: string): string {
  const stored = new SettingsFile(storage).read();
  if (!stored.watches || !Store.exists(storage)) return DEFAULT_WATCH;
  const store = Store.openForReading(storage);
  try {
    const page = store.pages.find(url);
    const holders = page ? store.watches.namesOf(page) : [];
    const watches = watchesOf(store, stored);
    const isOnSite = ({ seeds }: StoredWatch): boolean =>
      likelyUrls(seeds).some((seed) => siteOf(seed) === siteOf(url));
    return (watches.find(({ name }) => holders.includes(name)) ?? watches.find(isOnSite))?.name ?? DEFAULT_WATCH;
  } finally {
    store.close();
  }
}

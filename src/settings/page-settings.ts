import { type Condition, readCondition } from '../model/condition.js';
import { combineRules, type PageRules, type Rule } from '../model/rules.js';
import type { PageSettings, Settings, SettingsInput } from '../model/settings.js';
import { mergeSettings, resolveSettings } from '../model/settings.js';
import { DEFAULT_WATCH, type HoldersId } from '../model/watch.js';
import { type ListedWatch, listedWatches, settingsOf, watchNamed } from '../model/watch-list.js';
import { matchesGlob } from '../site/glob.js';
import { SettingsFile } from '../store/settings-file.js';
import type { Tables } from '../store/store.js';

/** Resolves what holds for one page: its watch's settings, and the rules that match its URL. */
export function pageSettings(
  settings: Settings,
  { url }: { readonly url: string },
  watch = DEFAULT_WATCH,
): PageSettings {
  return { ...settings, watch, rules: rulesFor(url, settings.rules) };
}

export function rulesFor(url: string, rules: readonly Rule[]): PageRules {
  return combineRules(rules.filter(({ match }) => matchesGlob(url, match)));
}

/** Those of a watch and of all its rules that match, since any of them lets a change through. */
export function conditionsFor(url: string, rules: readonly Rule[]): Condition[] {
  const typed = rules.flatMap(({ match, when }) => (when && matchesGlob(url, match) ? when : []));
  return typed.flatMap((one) => readCondition(one) ?? []);
}

/** A watch's stored settings, overridden by any that one command was given. Nothing is written. */
export function settingsIn(storage: string, given: SettingsInput = {}, watch = DEFAULT_WATCH): Settings {
  const stored = new SettingsFile(storage).read();
  return resolveSettings(mergeSettings(settingsOf(stored, watchNamed(listedWatches(stored), watch)), given));
}

export interface NamedSettings {
  readonly name: string;
  readonly isPaused: boolean;
  readonly settings: Settings;
}

/** For queries: gives the watches that hold a page, oldest first. The first says how the page is loaded and read. */
export function holdersIn(
  store: Tables<'settings' | 'watches'>,
): (page: { readonly holders: HoldersId }) => NamedSettings[] {
  const stored = store.settings.read();
  const list = new Map(listedWatches(stored).map((watch, place) => [watch.name, { watch, place }]));
  const resolve = (watch: ListedWatch): NamedSettings => ({
    name: watch.name,
    isPaused: watch.isPaused,
    settings: resolveSettings(settingsOf(stored, watch)),
  });
  const known = new Map<HoldersId, NamedSettings[]>();
  return (page) => {
    const holders =
      known.get(page.holders) ??
      store.watches
        .namesOf(page)
        .flatMap((name) => list.get(name) ?? [])
        .sort((one, other) => one.place - other.place)
        .map(({ watch }) => resolve(watch));
    known.set(page.holders, holders);
    return holders;
  };
}

/** The watch that reads one page; `default` for a page that none holds. */
export function readerIn(
  store: Tables<'folder' | 'settings' | 'watches'>,
  page: { readonly holders: HoldersId },
): NamedSettings {
  return holdersIn(store)(page)[0] ?? { name: DEFAULT_WATCH, isPaused: false, settings: settingsIn(store.folder) };
}

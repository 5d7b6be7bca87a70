import { FreshetError } from './errors.js';
import type { SettingsInput } from './settings.js';
import { closestName } from './spelling.js';
import { DEFAULT_WATCH, splitStorageSettings, type WatchInput, type WatchSettings } from './watch.js';

/**
 * What settings.json holds. The settings of the storage and of the watch `default` stand at its top level, as in the
 * first release. `default` has an entry in the list only for its state and seeds, and is the oldest if it has none.
 */
export interface StoredSettings extends SettingsInput {
  watches?: readonly WatchInput[];
}

export interface ListedWatch {
  readonly name: string;
  /** As typed. Undefined if the database alone knows them, which only holds for `default`. */
  readonly seeds: readonly string[] | undefined;
  readonly isPaused: boolean;
  readonly settings: WatchSettings;
}

/** Oldest first. `default` is always among them, though it counts only once it has a seed. */
export function listedWatches({ watches = [], ...top }: StoredSettings): ListedWatch[] {
  const entries = watches.some(({ name }) => name === DEFAULT_WATCH) ? watches : [{ name: DEFAULT_WATCH }, ...watches];
  return entries.map(({ name, seeds, state, ...own }: WatchInput) => ({
    name,
    seeds,
    isPaused: state === 'paused',
    settings: name === DEFAULT_WATCH ? { ...splitStorageSettings(top)[1], ...own } : own,
  }));
}

/** The stored settings with another list of watches. */
export function withWatches({ watches: _, ...top }: StoredSettings, list: readonly ListedWatch[]): StoredSettings {
  const entries = list.flatMap(({ name, seeds, isPaused, settings }, index): WatchInput[] => {
    const entry: WatchInput = { name, ...(seeds && { seeds }), ...(isPaused && { state: 'paused' }) };
    if (name !== DEFAULT_WATCH) return [{ ...entry, ...settings }];
    return index > 0 || seeds || isPaused ? [entry] : [];
  });
  return {
    ...splitStorageSettings(top)[0],
    ...list.find(({ name }) => name === DEFAULT_WATCH)?.settings,
    ...(entries.length > 0 && { watches: entries }),
  };
}

/** All the settings that hold for a watch: the storage's and its own. */
export function settingsOf({ watches: _, ...top }: StoredSettings, { name, settings }: ListedWatch): SettingsInput {
  return { ...splitStorageSettings(top)[0], ...settings, alertHealth: settings.alertHealth ?? name !== DEFAULT_WATCH };
}

export function watchNamed<Named extends { readonly name: string }>(list: readonly Named[], name: string): Named {
  const watch = list.find((one) => one.name === name);
  if (watch) return watch;
  const meant = closestName(
    name,
    list.map((one) => one.name),
  );
  const help = meant ? `did you mean "${meant}"?` : '"freshet watches" lists them.';
  throw new FreshetError('usage', `There is no watch named ${JSON.stringify(String(name).slice(0, 200))}; ${help}`);
}

/** For a command that needs an active watch. */
export function pausedWatchError(name: string): FreshetError {
  return new FreshetError('usage', `The watch "${name}" is paused; "freshet watches resume" takes it up again.`);
}

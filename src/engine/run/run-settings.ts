import { mergeSettings, type SettingsInput } from '../../model/settings.js';
import { DEFAULT_WATCH, splitStorageSettings, type WatchInput } from '../../model/watch.js';
import {
  type ListedWatch,
  listedWatches,
  pausedWatchError,
  type StoredSettings,
  settingsOf,
  watchNamed,
  withWatches,
} from '../../model/watch-list.js';
import { type StoredWatch, watchesOf } from '../../settings/stored-watches.js';
import { editWatches, listSeeds } from '../../settings/watch-edits.js';
import { SettingsFile } from '../../store/settings-file.js';
import type { Tables } from '../../store/store.js';

interface Given {
  readonly only: string | undefined;
  /** The watches of a config file, with its defaults filled in. */
  readonly listed: readonly WatchInput[];
  readonly given: SettingsInput;
  readonly seeds: readonly string[];
}

/** Someone who gives one of these with a second site most likely means it for that site alone. */
const RECEIVERS = {
  webhook: '--webhook',
  slack: '--slack',
  discord: '--discord',
  ntfy: '--ntfy',
  email: '--email',
  onChange: '--on-change',
  feed: '--feed',
} as const;

/** What a run's options change in the settings file. Nothing is written before `save`. */
export class RunSettings {
  readonly #file: SettingsFile;
  readonly #before: StoredSettings;
  readonly #existing: readonly StoredWatch[];
  readonly #name: string;

  constructor(
    private readonly store: Tables<'folder' | 'watches'>,
    private readonly options: Given,
  ) {
    const { only, listed, seeds } = options;
    this.#file = new SettingsFile(store.folder);
    this.#before = this.#file.read();
    this.#existing = watchesOf(store, this.#before);
    this.#name = only ?? DEFAULT_WATCH;
    if (only !== undefined && !(only === DEFAULT_WATCH && seeds.length > 0))
      watchNamed([...this.#existing, ...listed], only);
    const state = listed.find(({ name }) => name === this.#name)?.state;
    const isPaused = state ? state === 'paused' : this.#target(this.#before).isPaused;
    if (isPaused && (only !== undefined || seeds.length > 0)) throw pausedWatchError(this.#name);
  }

  /** The storage's settings and the target watch's, as they will be. */
  merged(): SettingsInput {
    return mergeSettings(settingsOf(this.#before, this.#target(this.#before)), this.options.given);
  }

  save(extra: SettingsInput): void {
    const { listed, given, seeds } = this.options;
    if (listed.length > 0) editWatches(this.store.folder, 'put', listed);
    const [ofStorage, ofWatch] = splitStorageSettings({ ...given, ...extra });
    this.#file.update((stored) => {
      const merge = (watch: ListedWatch): ListedWatch =>
        watch.name === this.#name ? { ...watch, settings: mergeSettings(watch.settings, ofWatch) } : watch;
      return withWatches(mergeSettings(stored, ofStorage), listedWatches(stored).map(merge));
    });
    listSeeds(
      this.store.folder,
      this.#name,
      seeds.map((seed) => seed.trim()),
    );
  }

  undo(): void {
    this.#file.write(this.#before);
  }

  warnings(): string[] {
    const { only, given, seeds } = this.options;
    if (only !== undefined) return [];
    const before = this.#existing.find(({ name }) => name === DEFAULT_WATCH)?.settings;
    if (!before) {
      const isIdle =
        seeds.length === 0 && this.#existing.length > 0 && Object.keys(splitStorageSettings(given)[1]).length > 0;
      return isIdle
        ? [
            'Settings without --watch belong to the watch "default", which has no seeds; "freshet watches set" changes another.',
          ]
        : [];
    }
    const after = mergeSettings(before, given);
    const isReplaced = (name: keyof typeof RECEIVERS): boolean =>
      Boolean(given[name]) && [before[name] ?? []].flat().some((old) => ![after[name]].flat().includes(old));
    const paceOf = ({ budget, every }: SettingsInput): string | undefined => budget ?? every ?? undefined;
    const pace =
      paceOf(given) && paceOf(before) && paceOf(before) !== paceOf(after) ? [`pace of ${paceOf(before)}`] : [];
    const replaced = [
      ...pace,
      ...Object.entries(RECEIVERS).flatMap(([name, flag]) => (isReplaced(name as keyof typeof RECEIVERS) ? flag : [])),
    ];
    if (replaced.length === 0) return [];
    return [
      `This replaces the stored ${new Intl.ListFormat('en').format(replaced)} for every site of the watch "default"; "freshet watches add" gives a site its own.`,
    ];
  }

  #target(stored: StoredSettings): ListedWatch {
    return (
      listedWatches(stored).find(({ name }) => name === this.#name) ?? {
        name: this.#name,
        seeds: [],
        isPaused: false,
        settings: {},
      }
    );
  }
}

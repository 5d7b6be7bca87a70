import { checkSelectors } from '../content/selectors.js';
import { messageOf } from '../model/errors.js';
import type { HostId } from '../model/page.js';
import { type PageSettings, resolveSettings, type Settings, type SettingsFor } from '../model/settings.js';
import { hostOf } from '../model/url.js';
import {
  type Among,
  DEFAULT_WATCH_ID,
  type HoldersId,
  type Watch,
  type WatchDirectory,
  type WatchId,
} from '../model/watch.js';
import { listedWatches, settingsOf } from '../model/watch-list.js';
import type { Scope } from '../site/scope.js';
import { SettingsFile } from '../store/settings-file.js';
import type { Tables } from '../store/store.js';
import { pageSettings } from './page-settings.js';
import { scopeKey, scopeOf } from './watch-scope.js';

export interface LiveWatch extends Watch {
  /** As settings.json lists them. Undefined for a `default` that lists none. */
  readonly seeds: readonly string[] | undefined;
  readonly scope: Scope;
  /** Its place in the list, where the oldest has the lowest. */
  readonly place: number;
}

type Mutable = { -readonly [Field in keyof LiveWatch]: LiveWatch[Field] };
type Listed = Omit<LiveWatch, 'id' | 'scope' | 'hasSeeds'>;

export interface LiveOptions {
  /** The one watch that the run serves. */
  readonly only?: string | undefined;
  /** What the run itself overrides, such as the shortcuts under `--headed`. */
  readonly overrides?: Partial<Settings>;
  notice?(message: string): void;
}

/** A run's watches. They follow the settings file, so that an edit needs no restart. */
export class LiveWatches implements WatchDirectory {
  all: readonly LiveWatch[] = [];
  revision = 0;
  readonly #file: SettingsFile;
  #stamp: string;
  #byId = new Map<WatchId, Mutable>();
  #byHost = new Map<HostId, LiveWatch[]>();
  readonly #bySet = new Map<HoldersId, LiveWatch[]>();
  /** `default` has only ever gained seeds, so it has let go of no stored page. */
  #hasOnlyGrown = false;
  #served: { key: string; sets: readonly HoldersId[] } | undefined;
  #latest:
    | { readonly url: string; readonly holders?: HoldersId | undefined; readonly settings: PageSettings }
    | undefined;

  constructor(
    private readonly store: Tables<'folder' | 'transaction' | 'watches' | 'holders' | 'pages' | 'hosts'>,
    private readonly options: LiveOptions = {},
  ) {
    this.#file = new SettingsFile(store.folder);
    this.#stamp = this.#file.stamp();
    this.#take(this.#read());
  }

  get default(): LiveWatch {
    return this.#byId.get(DEFAULT_WATCH_ID) as LiveWatch;
  }

  get served(): LiveWatch[] {
    return this.all.filter(({ isServed }) => isServed);
  }

  /** The pages that some served watch holds. */
  get servedPages(): Among {
    return this.#isPlain && this.default.isServed ? undefined : this.servedSets;
  }

  get servedSets(): readonly HoldersId[] {
    const { holders } = this.store;
    const key = `${this.revision} ${holders.count}`;
    if (this.#served?.key !== key)
      this.#served = { key, sets: [...new Set(this.served.flatMap(({ id }) => holders.of(id)))] };
    return this.#served.sets;
  }

  get(id: WatchId): LiveWatch | undefined {
    return this.#byId.get(id);
  }

  /** Returns whether the file has been written since it was last read. A faulty file changes nothing. */
  reload(): boolean {
    const stamp = this.#file.stamp();
    // An editor may empty or remove a file just before it writes it.
    if (stamp === this.#stamp || this.#file.isBlank()) return false;
    this.#stamp = stamp;
    let listed: Listed[];
    try {
      listed = this.#read();
    } catch (error) {
      this.options.notice?.(`${messageOf(error)} The settings stay as they were.`);
      return false;
    }
    this.#take(listed);
    return true;
  }

  /** Call it once a watch has lost seeds, pages or hosts in the store. */
  reread(watch?: LiveWatch): void {
    const own = watch && this.#byId.get(watch.id);
    if (own) own.scope = scopeOf(own.settings, this.store.watches.seeds(own.id));
    this.#byHost = new Map();
    for (const [id, host] of this.store.watches.hosts()) this.#addHost(this.#byId.get(id), host);
    this.#hasOnlyGrown = this.default.seeds === undefined;
    this.#bySet.clear();
    this.#latest = undefined;
    this.revision++;
  }

  holdersOf({ holders }: { readonly holders: HoldersId }): readonly LiveWatch[] {
    const known = this.#bySet.get(holders);
    if (known) return known;
    const watches = this.#oldestFirst(this.store.holders.holdings(holders).flatMap(([id]) => this.#byId.get(id) ?? []));
    this.#bySet.set(holders, watches);
    return watches;
  }

  isServed(page: { readonly holders: HoldersId }): boolean {
    return this.holdersOf(page).some(({ isServed }) => isServed);
  }

  on(host: HostId): readonly LiveWatch[] {
    return this.#byHost.get(host) ?? [];
  }

  noteHost(watch: Watch, host: HostId): void {
    if (this.#byHost.get(host)?.some((one) => one === watch)) return;
    this.store.watches.addHost(watch.id, host);
    this.#addHost(this.#byId.get(watch.id), host);
  }

  /** A host gets the longest of its watches' delays. */
  readonly delayOf = (host: HostId): number => {
    let longest: number | undefined;
    for (const { isPaused, settings } of this.on(host)) if (!isPaused) longest = Math.max(longest ?? 0, settings.delay);
    return longest ?? this.default.settings.delay;
  };

  pagesOf(watch: Watch): Among {
    return this.#isPlain && watch === this.default ? undefined : this.store.holders.of(watch.id);
  }

  /** The watch that says how a URL is loaded and read: the oldest that holds it, or else one on its host. */
  readerOf(page: { readonly url: string; readonly holders?: HoldersId | undefined }): LiveWatch {
    return this.all.length === 1 ? this.default : (this.#holdersAt(page)[0] ?? this.#readerOfHost(page.url));
  }

  readonly settingsFor: SettingsFor = (page) => {
    const { url, holders } = page;
    // A transaction asks several times for one page, so the answer is kept until the code that is running has ended.
    if (!this.#latest) queueMicrotask(() => (this.#latest = undefined));
    if (this.#latest?.url !== url || this.#latest.holders !== holders) {
      const { settings, name } = this.readerOf(page);
      const retention = this.all.length > 1 && longestRetention(this.#holdersAt(page));
      this.#latest = { url, holders, settings: pageSettings({ ...settings, ...retention }, page, name) };
    }
    return this.#latest.settings;
  };

  /** Queries about a storage that has only ever had one watch need not ask who holds a page. */
  get #isPlain(): boolean {
    return this.all.length === 1 && this.#hasOnlyGrown && this.store.holders.count <= 2;
  }

  #holdersAt({
    url,
    holders,
  }: {
    readonly url: string;
    readonly holders?: HoldersId | undefined;
  }): readonly LiveWatch[] {
    return this.holdersOf({ holders: holders ?? this.store.pages.find(url)?.holders ?? 0 });
  }

  #readerOfHost(url: string): LiveWatch {
    const watches = this.on(this.store.hosts.find(hostOf(url)) ?? 0);
    return watches.find(({ isServed }) => isServed) ?? watches[0] ?? this.default;
  }

  #read(): Listed[] {
    const { only, overrides } = this.options;
    const stored = this.#file.read();
    return listedWatches(stored).map((watch, place) => {
      const { name, seeds, isPaused } = watch;
      const settings = { ...resolveSettings(settingsOf(stored, watch)), ...overrides };
      checkSelectors(settings.rules);
      return { name, seeds, place, isPaused, isServed: !isPaused && (only ?? name) === name, settings };
    });
  }

  #take(listed: readonly Listed[]): void {
    const { watches } = this.store;
    const ids = new Map(watches.all().map(({ name, id }) => [name, id]));
    const all = this.store.transaction(() =>
      listed.map((fields): Mutable => {
        const id = ids.get(fields.name) ?? watches.add(fields.name);
        const known = this.#byId.get(id);
        const keepsScope = known && scopeKey(known.settings) === scopeKey(fields.settings);
        const scope = keepsScope ? known.scope : scopeOf(fields.settings, watches.seeds(id));
        return known ? Object.assign(known, fields, { scope }) : newWatch({ id, ...fields, scope });
      }),
    );
    this.all = all;
    this.#byId = new Map(all.map((watch) => [watch.id, watch]));
    this.reread();
  }

  #addHost(watch: LiveWatch | undefined, host: HostId): void {
    if (watch) this.#byHost.set(host, this.#oldestFirst([...this.on(host), watch]));
  }

  #oldestFirst(watches: LiveWatch[]): LiveWatch[] {
    return watches.sort((one, other) => one.place - other.place);
  }
}

function newWatch(fields: Omit<LiveWatch, 'hasSeeds'>): Mutable {
  return {
    ...fields,
    get hasSeeds(): boolean {
      return this.scope.seedCount > 0;
    },
  };
}

/** One watch's limits must not cost another its history. A page that no watch holds keeps all of it. */
function longestRetention(holders: readonly Watch[]): Pick<Settings, 'keepVersions' | 'keepFor'> {
  const longest = (name: 'keepVersions' | 'keepFor'): number | undefined => {
    const most = Math.max(...holders.map(({ settings }) => settings[name] ?? Infinity));
    return Number.isFinite(most) ? most : undefined;
  };
  return { keepVersions: longest('keepVersions'), keepFor: longest('keepFor') };
}

import { withCheckedFeed } from '../deliver/notify/feed-file.js';
import { checkWatchName, checkWatchSeeds, checkWatchSettings } from '../model/check-watch.js';
import { DEFAULTS } from '../model/choices.js';
import { FreshetError } from '../model/errors.js';
import type { WatchInput, WatchSettings } from '../model/watch.js';
import { watchNamed } from '../model/watch-list.js';
import { refuseHidden, withSecretsKept } from '../queries/hidden-secrets.js';
import { ask } from '../queries/queries.js';
import { readWatchList, type WatchRecord } from '../queries/watches.js';
import { deletePages, droppedWith, releaseWatch } from '../record/release.js';
import { likelyUrls, storedWatches } from '../settings/stored-watches.js';
import { editWatches, unlistWatch } from '../settings/watch-edits.js';
import { explainStorageError } from '../store/storage-error.js';
import { Store } from '../store/store.js';
import { Control } from './control.js';
import { hostNameOf, namesFor } from './watch-names.js';

// All of these work beside a run in any process, which takes the change up within seconds. None visits anything.

export interface StorageOption {
  /** `./storage` by default. */
  storage?: string;
}

export interface WatchOptions extends StorageOption, WatchSettings {
  /** Where the watch starts. On a change, they replace the seeds that it had. */
  seeds?: readonly string[];
}

export interface AddWatchOptions extends WatchOptions {
  /** The first seed's host by default. */
  name?: string;
  seeds: readonly string[];
}

export interface RemovedWatch {
  readonly type: 'removed';
  readonly name: string;
  /** Whether the pages that no other watch holds were dropped. If not, their history stays. */
  readonly deleted: boolean;
  /** How many of those pages had content, and how many versions they had. */
  readonly pages: number;
  readonly versions: number;
}

export async function addWatch({
  storage = DEFAULTS.storage,
  name,
  seeds: given,
  ...settings
}: AddWatchOptions): Promise<WatchRecord> {
  const seeds = checkWatchSeeds(given ?? []);
  if (!seeds[0])
    throw new FreshetError('usage', 'A watch needs a URL, as in "freshet watches add https://example.com".');
  const input = { ...checked(settings), name: checkWatchName(name ?? hostNameOf(seeds[0])), seeds };
  return store(storage, 'add', [input])[0] as WatchRecord;
}

/** Adds a watch for each seed, all with the same settings. A seed that has a watch of its own already is left out. */
export async function addWatchForEach({
  storage = DEFAULTS.storage,
  seeds: given,
  ...rest
}: WatchOptions): Promise<WatchRecord[]> {
  const [settings, existing] = [checked(rest), storedWatches(storage)];
  const known = new Set(existing.flatMap(({ seeds }) => (seeds.length === 1 ? likelyUrls(seeds) : [])));
  const seeds = checkWatchSeeds(given ?? []).filter((seed) =>
    likelyUrls([seed]).every((url) => !known.has(url) && known.add(url)),
  );
  const names = namesFor(
    seeds,
    existing.map(({ name }) => name),
  );
  return store(
    storage,
    'add',
    seeds.map((seed, index) => ({ ...settings, name: names[index] as string, seeds: [seed] })),
  );
}

/** Changes the settings that are given. `null` puts one back to its default, and a hidden secret stays as it is. */
export async function setWatch(
  name: string,
  { storage = DEFAULTS.storage, seeds, ...settings }: WatchOptions = {},
): Promise<WatchRecord> {
  const newSeeds = seeds && checkWatchSeeds(seeds);
  const given = withSecretsKept(storage, watchNamed(storedWatches(storage), name), settings, newSeeds);
  return store(storage, 'set', [{ ...checked(given), name, ...(newSeeds && { seeds: newSeeds }) }])[0] as WatchRecord;
}

/** A paused watch causes no request of any kind. */
export async function pauseWatch(
  name: string,
  { storage = DEFAULTS.storage }: StorageOption = {},
): Promise<WatchRecord> {
  return setState(storage, name, 'paused');
}

export async function resumeWatch(
  name: string,
  { storage = DEFAULTS.storage }: StorageOption = {},
): Promise<WatchRecord> {
  return setState(storage, name, 'active');
}

/** Its pages are no longer visited. Their history stays, unless `delete` drops the pages that no other watch holds. */
export async function removeWatch(
  name: string,
  options: StorageOption & { delete?: boolean } = {},
): Promise<RemovedWatch> {
  const { storage = DEFAULTS.storage, delete: deletes = false } = options;
  watchNamed(storedWatches(storage), name);
  createDatabase(storage);
  const { pages, versions } = ask(storage, (open) => droppedWith(open, open.watches.find(name)?.id ?? 0));
  // Only one process may write to the database, so a run that is under way is asked to do it.
  if (!(await new Control(storage).handOver({ kind: 'remove', watch: name, deletes })))
    removeNow(storage, name, deletes);
  return { type: 'removed', name, deleted: deletes, pages, versions };
}

function checked(settings: object): WatchSettings {
  refuseHidden(settings);
  return withCheckedFeed(checkWatchSettings(settings));
}

function setState(storage: string, name: string, state: 'active' | 'paused'): WatchRecord {
  // A mistyped name or folder must leave nothing behind.
  watchNamed(storedWatches(storage), name);
  return store(storage, 'set', [{ name, state }])[0] as WatchRecord;
}

function store(storage: string, kind: 'add' | 'set', inputs: readonly WatchInput[]): WatchRecord[] {
  editWatches(storage, kind, inputs);
  createDatabase(storage);
  const names = new Set(inputs.map(({ name }) => name));
  return readWatchList(storage).filter(({ name }) => names.has(name));
}

/** With a database, every query works before the first visit. Another process may be making it just now. */
function createDatabase(storage: string): void {
  try {
    if (!Store.exists(storage)) Store.openForWriting(storage).close();
  } catch (error) {
    if (!Store.exists(storage)) throw error;
  }
}

function removeNow(storage: string, name: string, deletes: boolean): void {
  const open = Store.openForWriting(storage);
  try {
    open.transaction(() => {
      const row = open.watches.find(name);
      const orphans = row ? releaseWatch(open, row.id) : [];
      if (deletes) deletePages(open, orphans);
      unlistWatch(storage, name);
    });
  } catch (error) {
    throw explainStorageError(error, storage);
  } finally {
    open.close();
  }
}

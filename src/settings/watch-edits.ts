import { checkSelectors } from '../content/selectors.js';
import { type Access, cookieSiteOf, sessionOn } from '../model/access.js';
import { checkSettings } from '../model/check-settings.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { mergeSettings, resolveSettings } from '../model/settings.js';
import { siteOf } from '../model/url.js';
import { DEFAULT_WATCH, type WatchInput } from '../model/watch.js';
import { type ListedWatch, listedWatches, watchNamed, withWatches } from '../model/watch-list.js';
import { CredentialsFile, NO_ACCESS } from '../store/credentials-file.js';
import { makeFolder } from '../store/files.js';
import { SettingsFile } from '../store/settings-file.js';
import { explainStorageError } from '../store/storage-error.js';
import { whileEditing } from '../store/writer-lock.js';
import { StoredCredentials, splitAccess } from './credentials.js';
import { likelyUrls, type StoredWatch, storedWatches } from './stored-watches.js';

// These take no lock on the database, so they work beside a run, which follows the files.

/** `add` refuses a name that is taken, and `set` one that is not. `put` does whichever fits. */
export type EditKind = 'add' | 'set' | 'put';

/** Stores checked watches: all of them, or none. */
export function editWatches(storage: string, kind: EditKind, inputs: readonly WatchInput[]): void {
  const given = inputs.map(({ name, seeds, state, ...all }) => {
    const [access, settings] = splitAccess(all);
    checkSelectors(resolveSettings(settings).rules);
    return { name, seeds, state, access, settings };
  });
  editing(storage, () => {
    const [file, credentials] = [new SettingsFile(storage), new CredentialsFile(storage)];
    const stored = file.read();
    const existing = storedWatches(storage, stored);
    const known = new Map(existing.map((watch) => [watch.name, watch]));
    const list = new Map(listedWatches(stored).map((watch) => [watch.name, watch]));
    const accesses = new Map<string, Access>();
    for (const { name, seeds, state, access, settings } of given) {
      const before = kind === 'set' ? watchNamed(existing, name) : known.get(name);
      refuseClash(kind, name, before, seeds);
      const earlier = list.get(name);
      const merged = checkSettings(mergeSettings(earlier?.settings ?? {}, settings));
      const isPaused = state ? state === 'paused' : before?.isPaused === true;
      // A `default` that comes into being now is younger than the others.
      if (!before) list.delete(name);
      list.set(name, { name, seeds: seeds ?? earlier?.seeds, isPaused, settings: merged });

      const own = new StoredCredentials(storage, access, false, name, credentials);
      own.assign(likelyUrls(seeds ?? []), () => likelyUrls(before?.seeds ?? []));
      const kept = before && seeds ? withoutFormerSites(own.access(), before.seeds, seeds) : own.access();
      if (kept !== credentials.read(name)) accesses.set(name, kept);
    }
    if (list.size > LIMITS.watches + 1)
      throw new FreshetError('usage', `A storage holds ${LIMITS.watches.toLocaleString('en')} watches at most.`);
    // The credentials go first, so that a run never visits a new watch without them.
    if (accesses.size > 0) credentials.write(accesses);
    file.write(withWatches(stored, [...list.values()]));
  });
}

/** Takes a watch out of the settings, with its credentials. */
export function unlistWatch(storage: string, name: string): void {
  const emptied: ListedWatch[] = name === DEFAULT_WATCH ? [{ name, seeds: [], isPaused: false, settings: {} }] : [];
  editing(storage, () => {
    new SettingsFile(storage).update((stored) =>
      withWatches(
        stored,
        listedWatches(stored).flatMap((watch) => (watch.name === name ? emptied : watch)),
      ),
    );
    const credentials = new CredentialsFile(storage);
    if (credentials.read(name) !== NO_ACCESS) credentials.write([[name, NO_ACCESS]]);
  });
}

/** Adds seeds to a watch's list. A `default` that has no list keeps its seeds in the database alone. */
export function listSeeds(storage: string, name: string, added: readonly string[]): void {
  if (added.length > 0)
    changeListed(storage, name, ({ seeds }) => ({ seeds: seeds && [...new Set([...seeds, ...added])] }));
}

/** Changes what is listed of one watch, which may be a `default` without seeds. */
export function changeListed(
  storage: string,
  name: string,
  change: (watch: ListedWatch) => Partial<ListedWatch>,
): void {
  editing(storage, () =>
    new SettingsFile(storage).update((stored) => {
      const list = listedWatches(stored);
      const watch = watchNamed(list, name);
      return withWatches(stored, list.with(list.indexOf(watch), { ...watch, ...change(watch) }));
    }),
  );
}

function refuseClash(kind: EditKind, name: string, before: StoredWatch | undefined, seeds?: readonly string[]): void {
  if (before && kind === 'add')
    throw new FreshetError(
      'usage',
      `There is a watch named "${name}" already; give this one another --name, or change that one with "freshet watches set".`,
    );
  if ((seeds ?? before?.seeds ?? []).length === 0) throw new FreshetError('usage', `The watch "${name}" needs a URL.`);
}

/** Credentials go with the seeds that they were given for. */
function withoutFormerSites(access: Access, before: readonly string[], after: readonly string[]): Access {
  const left = (keyOf: (url: string) => string): Set<string> => {
    const kept = new Set(likelyUrls(after).map(keyOf));
    return new Set(
      likelyUrls(before)
        .map(keyOf)
        .filter((key) => !kept.has(key)),
    );
  };
  const [sites, cookieSites] = [left(siteOf), left(cookieSiteOf)];
  if (sites.size === 0 || access === NO_ACCESS) return access;
  return {
    ...access,
    sites: Object.fromEntries(Object.entries(access.sites).filter(([site]) => !sites.has(site))),
    session: sessionOn(access.session, (site) => !cookieSites.has(site)),
  };
}

function editing(storage: string, work: () => unknown): void {
  try {
    makeFolder(storage);
    whileEditing(storage, work);
  } catch (error) {
    throw explainStorageError(error, storage);
  }
}

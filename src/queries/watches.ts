import { type Access, sitesOf } from '../model/access.js';
import { groupBy } from '../model/group-by.js';
import { isoTime } from '../model/page.js';
import { DEFAULT_WATCH, type SiteHealth, type WatchSettings } from '../model/watch.js';
import { type StoredWatch, watchesOf } from '../settings/stored-watches.js';
import { CredentialsFile } from '../store/credentials-file.js';
import { SettingsFile } from '../store/settings-file.js';
import { noPages, type StateCounts } from '../store/stats.js';
import type { Tables } from '../store/store.js';
import { ask, hasCrawl } from './ask.js';
import { healthByWatch } from './watch-health.js';

export interface WatchRecord {
  readonly type: 'watch';
  readonly name: string;
  readonly seeds: readonly string[];
  readonly state: 'active' | 'paused';
  /** Those that were set, and not the defaults. Secrets are hidden. */
  readonly settings: WatchSettings;
  readonly pages: StateCounts;
  /** One for each site that has been visited. */
  readonly health: readonly SiteHealth[];
  readonly lastVisitAt: string | null;
  readonly lastChangeAt: string | null;
  /** Null while it is paused. */
  readonly nextVisitAt: string | null;
}

type ListTables = Tables<'watches' | 'holders' | 'health' | 'stats' | 'changes'>;

/** Stands for a secret in a watch's settings. */
export const HIDDEN = '(hidden)';

/** Oldest first. A folder without a storage has none. */
export function readWatchList(storage: string): WatchRecord[] {
  return hasCrawl(storage) ? ask(storage, (store) => recordsOf(storage, store)) : recordsOf(storage, undefined);
}

function recordsOf(storage: string, store: ListTables | undefined): WatchRecord[] {
  const credentials = new CredentialsFile(storage);
  const ids = new Map(store?.watches.all().map(({ name, id }) => [name, id]));
  const counts = groupBy(store?.stats.pagesByHolders() ?? [], ({ holders }) => holders);
  const changedAt = new Map(store?.changes.latestByHolders());
  const health = store && healthByWatch(store);
  return watchesOf(store, new SettingsFile(storage).read()).map((watch) => {
    const { name, seeds, isPaused } = watch;
    const sets = store?.holders.of(ids.get(name) ?? 0) ?? [];
    const held = sets.flatMap((set) => counts.get(set) ?? []);
    const pages = noPages();
    for (const { state, count } of held) pages[state] += count;
    return {
      type: 'watch',
      name,
      seeds,
      state: isPaused ? 'paused' : 'active',
      settings: shownSettings(watch, credentials.read(name)),
      pages,
      health: health?.get(name) ?? [],
      lastVisitAt: timeOf(
        Math.max,
        held.map(({ lastVisitAt }) => lastVisitAt),
      ),
      lastChangeAt: timeOf(
        Math.max,
        sets.map((set) => changedAt.get(set)),
      ),
      nextVisitAt: isPaused
        ? null
        : timeOf(
            Math.min,
            held.map(({ nextVisitAt }) => nextVisitAt),
          ),
    };
  });
}

function timeOf(pick: (...times: number[]) => number, times: readonly (number | null | undefined)[]): string | null {
  const known = times.flatMap((time) => time ?? []);
  return known.length > 0 ? isoTime(pick(...known)) : null;
}

/** A receiver's path is often its password, and a command may hold one. */
export function shownSettings({ name, settings }: StoredWatch, { sites, session, proxy, smtp }: Access): WatchSettings {
  const { webhook, slack, discord, ntfy, onChange, alertHealth } = settings;
  const hide = (urls: string | readonly string[]): string[] =>
    [urls].flat().map((url) => `${new URL(url).origin}/${HIDDEN}`);
  const headers = new Set(Object.values(sites).flatMap((site) => Object.keys(site.headers ?? {})));
  return {
    ...settings,
    alertHealth: alertHealth ?? name !== DEFAULT_WATCH,
    ...(webhook && { webhook: hide(webhook) }),
    ...(slack && { slack: hide(slack) }),
    ...(discord && { discord: hide(discord) }),
    ...(ntfy && { ntfy: hide(ntfy) }),
    ...(smtp !== undefined && { smtp: HIDDEN }),
    ...(onChange && { onChange: HIDDEN }),
    ...(headers.size > 0 && { header: [...headers].map((header) => `${header}: ${HIDDEN}`) }),
    ...(Object.values(sites).some(({ auth }) => auth) && { auth: HIDDEN }),
    ...(sitesOf(session).size > 0 && { storageState: HIDDEN }),
    ...(proxy !== undefined && { proxy: HIDDEN }),
  };
}

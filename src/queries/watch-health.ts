import { isoTime } from '../model/page.js';
import type { SiteHealth } from '../model/watch.js';
import type { Tables } from '../store/store.js';
import { readableWatches } from './watch-filter.js';

export interface Trouble extends SiteHealth {
  readonly watch: string;
}

/** By the watches' names. */
export function healthByWatch(store: Tables<'watches' | 'health'>): Map<string, SiteHealth[]> {
  const byId = new Map(store.watches.all().map(({ id, name }) => [id, { name, sites: [] as SiteHealth[] }]));
  for (const { watchId, site, state, reason, since } of store.health.all())
    byId.get(watchId)?.sites.push({ site, state, reason, since: isoTime(since) });
  return new Map([...byId.values()].map(({ name, sites }) => [name, sites]));
}

/** The sites of active watches that are not up. */
export function troublesIn(store: Tables<'settings' | 'watches' | 'health'>, only: string | undefined): Trouble[] {
  const listed = readableWatches(store);
  const active = listed && new Set(listed.flatMap(({ name, isPaused }) => (isPaused ? [] : name)));
  return [...healthByWatch(store)]
    .filter(([watch]) => active?.has(watch) !== false && (only ?? watch) === watch)
    .flatMap(([watch, sites]) => sites.flatMap((site) => (site.state === 'up' ? [] : { watch, ...site })));
}

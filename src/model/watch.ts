import type { HostId } from './page.js';
import type { Settings, SettingsInput } from './settings.js';

/** The watch of a released storage, and of all seeds and settings that are given without a name. */
export const DEFAULT_WATCH = 'default';

/** These belong to the storage. Every other setting belongs to a watch. */
export const STORAGE_SETTINGS = [
  'strategy',
  'recomputeEvery',
  'topic',
  'topicExample',
  'minRelevance',
  'concurrency',
  'browser',
] as const;

export type WatchSettings = Omit<SettingsInput, (typeof STORAGE_SETTINGS)[number]>;

/** A watch as people write it, in a config file or in the storage's settings.json. */
export interface WatchInput extends WatchSettings {
  name: string;
  seeds?: readonly string[];
  state?: 'active' | 'paused';
}

export const HEALTH_STATES = ['up', 'down', 'signed-out', 'blocked', 'emptied'] as const;
export type HealthState = (typeof HEALTH_STATES)[number];

/** How one site of a watch is doing. */
export interface SiteHealth {
  readonly site: string;
  readonly state: HealthState;
  /** Null while it is up. */
  readonly reason: string | null;
  readonly since: string;
}

export type WatchId = number;
export const DEFAULT_WATCH_ID: WatchId = 1;

/** Names the set of watches that hold a page. Pages share these sets, so a million pages need only a few. */
export type HoldersId = number;
export const UNHELD: HoldersId = 0;
export const HELD_BY_DEFAULT: HoldersId = 1;

/** Narrows a query to the pages with one of these sets of holders. Undefined stands for all pages. */
export type Among = readonly HoldersId[] | undefined;

/** A watch as a run knows it. The object stays the same while its settings change. */
export interface Watch {
  readonly id: WatchId;
  readonly name: string;
  readonly settings: Settings;
  readonly isPaused: boolean;
  /** It is not paused, and the run is not narrowed to another. */
  readonly isServed: boolean;
  /** False for a `default` that is not in use, and for a watch whose seeds have not been taken up yet. */
  readonly hasSeeds: boolean;
}

/** What the parts of a run may ask about its watches. Each list has the oldest first. */
export interface WatchDirectory {
  readonly all: readonly Watch[];
  /** Grows whenever a watch is added, changed or removed. */
  readonly revision: number;
  holdersOf(page: { readonly holders: HoldersId }): readonly Watch[];
  /** The watches that have pages, sitemaps or feeds on a host. */
  on(host: HostId): readonly Watch[];
  /** The pages that a watch holds. */
  pagesOf(watch: Watch): Among;
}

export function splitStorageSettings(settings: SettingsInput): [ofStorage: SettingsInput, ofWatch: WatchSettings] {
  const isOfStorage = ([name]: [string, unknown]): boolean => STORAGE_SETTINGS.some((one) => one === name);
  const entries = Object.entries(settings);
  return [
    Object.fromEntries(entries.filter(isOfStorage)),
    Object.fromEntries(entries.filter((entry) => !isOfStorage(entry))),
  ];
}

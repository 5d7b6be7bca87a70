import { existsSync } from 'node:fs';
import { checkSelectors } from '../../content/selectors.js';
import type { Access } from '../../model/access.js';
import { resolveSettings, type Settings } from '../../model/settings.js';
import { DEFAULT_WATCH } from '../../model/watch.js';
import { listedWatches, type StoredSettings, settingsOf } from '../../model/watch-list.js';
import { watchesOf } from '../../settings/stored-watches.js';
import { CredentialsFile, NO_ACCESS } from '../../store/credentials-file.js';
import { formatOf } from '../../store/examine.js';
import { MIGRATIONS } from '../../store/migrations.js';
import type { Failing, SetAside } from '../../store/outbox.js';
import { SettingsFile } from '../../store/settings-file.js';
import { Store } from '../../store/store.js';
import { type Finding, faultOf, ok } from './check.js';

export interface CheckedWatch {
  readonly name: string;
  readonly isPaused: boolean;
  readonly settings: Settings;
  readonly access: Access;
}

/** What runs have recorded. */
export interface Recorded {
  readonly failing: readonly Failing[];
  readonly setAside: readonly SetAside[];
}

/** As much of a storage as can be read without changing it. */
export interface Stored extends Recorded {
  readonly browser: string | undefined;
  /** Undefined if settings.json cannot be read. */
  readonly watches: readonly CheckedWatch[] | undefined;
  readonly hasCredentials: boolean;
  /** About settings.json and credentials.json. */
  readonly findings: readonly Finding[];
}

export function readStored(storage: string): Stored {
  const findings: Finding[] = [];
  const attempt = <Result>(advice: string, read: () => Result): Result | undefined => {
    try {
      return read();
    } catch (error) {
      findings.push(faultOf(error, advice));
      return undefined;
    }
  };
  const isFolder = existsSync(`${storage}/.`);
  const correct = 'Correct settings.json, and check that this user can read it.';
  const stored = attempt(correct, () => (isFolder ? new SettingsFile(storage).read() : {}));
  const file = new CredentialsFile(storage);
  const hasCredentials = Boolean(attempt('Run freshet as the owner of that file.', () => file.read()));
  const {
    usesDefault = Store.exists(storage),
    failing = [],
    setAside = [],
  } = readDatabase(storage, stored ?? {}) ?? {};
  const listed = stored && listedWatches(stored);
  const watches = listed?.flatMap((watch): CheckedWatch[] => {
    const access = hasCredentials ? file.read(watch.name) : NO_ACCESS;
    // A first crawl that failed leaves no seeds, but the next one would use what it has left.
    const isPrepared = listed.length === 1 && (access !== NO_ACCESS || Object.keys(watch.settings).length > 0);
    if (!(watch.seeds?.length ?? (usesDefault || isPrepared))) return [];
    const settings = resolveSettings(settingsOf(stored ?? {}, watch));
    attempt(correct, () => checkSelectors(settings.rules));
    return [{ ...watch, settings, access }];
  });
  if (watches?.length && findings.length === 0) findings.push(ok('The settings and credentials can be read.'));
  return { browser: stored?.browser ?? undefined, watches, hasCredentials, failing, setAside, findings };
}

/** Undefined for a database that opening would migrate, and for one whose fault its own check reports. */
function readDatabase(storage: string, stored: StoredSettings): (Recorded & { usesDefault: boolean }) | undefined {
  let store: Store | undefined;
  try {
    if (formatOf(storage) < MIGRATIONS.length) return undefined;
    store = Store.openForReading(storage);
    const usesDefault = watchesOf(store, stored).some(({ name }) => name === DEFAULT_WATCH);
    return { usesDefault, failing: store.outbox.allFailing(), setAside: store.outbox.allSetAside() };
  } catch {
    return undefined;
  } finally {
    store?.close();
  }
}

import { isDeepStrictEqual } from 'node:util';
import { type Access, readHeader } from '../model/access.js';
import { FreshetError } from '../model/errors.js';
import { siteOf } from '../model/url.js';
import type { WatchSettings } from '../model/watch.js';
import { likelyUrls, type StoredWatch } from '../settings/stored-watches.js';
import { CredentialsFile } from '../store/credentials-file.js';
import { HIDDEN, shownSettings } from './watches.js';

const listOf = (value: unknown): unknown[] => [value ?? []].flat();
const isHidden = (value: unknown): value is string =>
  typeof value === 'string' && value.trim().replace(/^.*(\/|: *)/, '') === HIDDEN;

/** Settings that are sent back as they were shown keep their secrets. `seeds` are those that the watch will have. */
export function withSecretsKept(storage: string, watch: StoredWatch, given: object, seeds = watch.seeds): object {
  const access = new CredentialsFile(storage).read(watch.name);
  const shown = shownSettings(watch, access);
  const entries = Object.entries(given).flatMap(([key, value]) => {
    const name = key as keyof WatchSettings;
    if (!listOf(value).some(isHidden)) return [[name, value]];
    if (isDeepStrictEqual(listOf(value), listOf(shown[name]))) return [];
    const secrets =
      name === 'header'
        ? listOf(value).map((line) => (isHidden(line) ? headerBehind(line, access, seeds) : line))
        : entriesBehind(listOf(value), listOf(shown[name]), listOf(watch.settings[name]));
    if (secrets.includes(undefined)) throw unknownSecret(name);
    return [[name, secrets]];
  });
  return Object.fromEntries(entries);
}

/** A new watch has no secret for a hidden value to stand for. */
export function refuseHidden(given: object): void {
  for (const [name, value] of Object.entries(given)) if (listOf(value).some(isHidden)) throw unknownSecret(name);
}

/** Entries that look alike cannot be told apart, so they are kept all together or not at all. */
function entriesBehind(given: unknown[], shown: unknown[], stored: unknown[]): unknown[] {
  return given.map((entry, index) => {
    if (!isHidden(entry)) return entry;
    const alike = stored.filter((_, place) => shown[place] === entry);
    const countIn = (some: unknown[]): number => some.filter((other) => other === entry).length;
    return countIn(given) === alike.length ? alike[countIn(given.slice(0, index))] : undefined;
  });
}

/** Undefined unless each seed's site has that very header already, so that no secret moves to another site. */
function headerBehind(line: string, { sites }: Access, seeds: readonly string[]): string | undefined {
  const [name = ''] = readHeader(line) ?? [];
  const [value, ...others] = new Set(likelyUrls(seeds).map((url) => sites[siteOf(url)]?.headers?.[name]));
  return typeof value === 'string' && others.length === 0 ? `${name}: ${value}` : undefined;
}

function unknownSecret(name: string): FreshetError {
  return new FreshetError(
    'usage',
    `The option "${name}" has a ${HIDDEN} value that stands for no one stored secret; give that value in full.`,
  );
}

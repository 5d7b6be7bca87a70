import { checkSettings, type Label } from './check-settings.js';
import { FreshetError } from './errors.js';
import { LIMITS } from './limits.js';
import { readTypedSeeds } from './range.js';
import { STORAGE_SETTINGS, type WatchInput, type WatchSettings } from './watch.js';

const NAME = new RegExp(`^(?![\\s-])[^\\p{C}\\p{Zl}\\p{Zp}]{1,${LIMITS.watchNameLength}}(?<!\\s)$`, 'u');

export function checkWatchName(name: unknown, label = "A watch's name"): string {
  if (typeof name === 'string' && NAME.test(name)) return name;
  throw new FreshetError(
    'usage',
    `${label} must be one line of 1 to ${LIMITS.watchNameLength} characters, with no dash first and no space at either end.`,
  );
}

export function checkWatchSettings(input: object, label: Label = (name) => `The option "${name}"`): WatchSettings {
  const settings = checkSettings(input, label);
  const foreign = STORAGE_SETTINGS.find((name) => name in settings);
  if (foreign)
    throw new FreshetError(
      'usage',
      `${label(foreign)} belongs to the storage, not to one watch; give it to crawl, refresh or watch.`,
    );
  return settings;
}

export function checkWatchSeeds(given: unknown, label = 'The option "seeds"'): string[] {
  const seeds = [given].flat();
  if (!seeds.every((seed) => typeof seed === 'string'))
    throw new FreshetError('usage', `${label} must be a URL, or a list of them.`);
  readTypedSeeds(seeds);
  return [...new Set(seeds.map((seed) => seed.trim()))];
}

/** Checks a list of watches from a file or a program. `where` names the list, or one of its entries, in messages. */
export function checkWatches(given: unknown, where: (index?: number) => string): WatchInput[] {
  if (
    !Array.isArray(given) ||
    given.length > LIMITS.watches + 1 ||
    given.some((one) => !one || typeof one !== 'object')
  )
    throw new FreshetError(
      'usage',
      `${where()} must be a list of ${LIMITS.watches.toLocaleString('en')} watches at most, each with a "name" and "seeds".`,
    );
  const names = new Set<string>();
  return given.map(({ name, seeds, state, ...settings }, index) => {
    const label = (field: string): string => `${where(index)}, watch ${index + 1}: "${field}"`;
    if (names.has(checkWatchName(name, label('name'))))
      throw new FreshetError('usage', `${label('name')} is "${name}", and so is an earlier watch's.`);
    names.add(name);
    if (![undefined, 'active', 'paused'].includes(state))
      throw new FreshetError('usage', `${label('state')} must be active or paused.`);
    return {
      name,
      ...(seeds !== undefined && { seeds: checkWatchSeeds(seeds, label('seeds')) }),
      ...(state && { state }),
      ...checkWatchSettings(settings, label),
    };
  });
}

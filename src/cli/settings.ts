import { checkSettings } from '../model/check-settings.js';
import { overlaySettings } from '../model/settings.js';
import type { Config } from './config-file.js';
import { flagOf } from './flags.js';
import { readQueries } from './queries-file.js';

/** Checked settings from flags and a config file. Flags win, and the value "none" stands for the default. */
export async function settingsFrom(flags: object, config: string | undefined): Promise<Config> {
  const given = Object.entries(flags).map(([name, value]) => [
    name,
    String(value) === 'none' ? null : name === 'queries' ? value.flatMap(readQueries) : value,
  ]);
  const fromFlags = checkSettings(Object.fromEntries(given), flagOf);
  if (config === undefined) return { settings: fromFlags, seeds: [] };
  const { settings, seeds } = (await import('./config-file.js')).readConfigFile(config);
  const queries = settings.queries && { queries: [settings.queries].flat().flatMap(readQueries) };
  return { settings: overlaySettings({ ...settings, ...queries }, fromFlags), seeds };
}

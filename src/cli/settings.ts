import { checkSettings, overlaySettings, type SettingsInput } from '../model/settings.js';
import { flagOf } from './flags.js';
import { readConfigFile, readQueries } from './input-files.js';

/** Checked settings from flags and a config file. Flags win, and the value "none" stands for the default. */
export async function settingsFrom(flags: object, config: string | undefined): Promise<SettingsInput> {
  const given = Object.entries(flags).map(([name, value]) => [
    name,
    String(value) === 'none' ? null : name === 'queries' ? value.flatMap(readQueries) : value,
  ]);
  const fromFlags = checkSettings(Object.fromEntries(given), flagOf);
  return overlaySettings(config === undefined ? {} : await readConfigFile(config), fromFlags);
}

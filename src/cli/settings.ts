import { existsSync, statSync } from 'node:fs';
import { checkSettings } from '../model/check-settings.js';
import { FreshetError } from '../model/errors.js';
import { overlaySettings, type SettingsInput } from '../model/settings.js';
import { splitStorageSettings } from '../model/watch.js';
import { readText } from '../settings/text-file.js';
import { flagOf } from './arguments.js';
import type { Config } from './config-file.js';

/** Checked settings from flags and a config file. Flags win, and the value "none" stands for the default. */
export async function settingsFrom(flags: object, config: string | undefined): Promise<Config> {
  const given = Object.entries(flags).map(([name, value]) => [
    name,
    String(value) === 'none' ? null : name === 'queries' ? value.flatMap(readQueries) : value,
  ]);
  const fromFlags = checkSettings(Object.fromEntries(given), flagOf);
  if (config === undefined) return { settings: fromFlags, seeds: [] };
  const { settings, seeds, watches } = (await import('./config-file.js')).readConfigFile(config);
  const [, ofWatches] = splitStorageSettings(fromFlags);
  return {
    settings: overlaySettings(withQueries(settings), fromFlags),
    seeds,
    watches: watches?.map((watch) => ({ ...overlaySettings(withQueries(watch), ofWatches), name: watch.name })),
  };
}

function withQueries(settings: SettingsInput): SettingsInput {
  return { ...settings, ...(settings.queries && { queries: [settings.queries].flat().flatMap(readQueries) }) };
}

/** Takes the path of a file with one query a line, or a query itself. */
function readQueries(typed: string): string[] {
  const isFile = existsSync(typed) && !statSync(typed).isDirectory();
  if (!isFile && !/^\.{0,2}\/|\.(txt|csv)$/.test(typed)) return [typed];
  const queries = readText(typed)
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  if (queries.length === 0) throw new FreshetError('usage', `${typed} holds no queries.`);
  return queries;
}

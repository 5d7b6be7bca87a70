import { mergeSettings, resolveSettings, type Settings, type SettingsInput } from '../model/settings.js';
import { SettingsFile } from '../store/settings-file.js';

/** A storage's settings, overridden by any that one command was given. Nothing is written. */
export function settingsIn(storage: string, given: SettingsInput = {}): Settings {
  return resolveSettings(mergeSettings(new SettingsFile(storage).read(), given));
}

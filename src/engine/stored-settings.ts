import { resolveSettings, type Settings } from '../model/settings.js';
import { SettingsFile } from '../store/settings-file.js';

/** For queries, which open no tab. */
export function settingsIn(storage: string): Settings {
  return resolveSettings(new SettingsFile(storage).read(), 1);
}

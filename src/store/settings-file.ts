import { join } from 'node:path';
import { LowSync } from 'lowdb';
import { DataFileSync } from 'lowdb/node';
import { checkSettings } from '../model/check-settings.js';
import { FreshetError, messageOf } from '../model/errors.js';
import type { SettingsInput } from '../model/settings.js';
import { fileStamp } from './files.js';

/** The settings that a storage keeps, as JSON that people may edit. It holds only what was set, not the defaults. */
export class SettingsFile {
  readonly #path: string;
  readonly #file: LowSync<SettingsInput>;

  constructor(folder: string) {
    this.#path = join(folder, 'settings.json');
    const stringify = (settings: SettingsInput): string => `${JSON.stringify(settings, null, 2)}\n`;
    this.#file = new LowSync(new DataFileSync(this.#path, { parse: (text) => this.#parse(text), stringify }), {});
  }

  read(): SettingsInput {
    this.#file.read();
    return this.#file.data;
  }

  /** Differs once the file has been written again. */
  stamp(): string {
    return fileStamp(this.#path);
  }

  write(settings: SettingsInput): void {
    this.#file.data = settings;
    this.#file.write();
  }

  #parse(text: string): SettingsInput {
    let settings: unknown;
    try {
      // Trimming also drops a byte order mark.
      settings = JSON.parse(text.trim() || '{}');
    } catch (error) {
      throw new FreshetError('usage', `${this.#path} is not valid JSON (${messageOf(error)}).`);
    }
    if (typeof settings !== 'object' || settings === null || Array.isArray(settings)) {
      throw new FreshetError('usage', `${this.#path} must hold one JSON object.`);
    }
    const secret = ['header', 'auth', 'storageState', 'proxy'].find((name) => name in settings);
    if (secret)
      throw new FreshetError('usage', `"${secret}" is not kept in ${this.#path}; give it as a flag or with --config.`);
    return checkSettings(settings, (name) => `"${name}" in ${this.#path}`);
  }
}

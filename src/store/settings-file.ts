import { statSync } from 'node:fs';
import { join } from 'node:path';
import { LowSync } from 'lowdb';
import { DataFileSync } from 'lowdb/node';
import { checkSettings } from '../model/check-settings.js';
import { checkWatches } from '../model/check-watch.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { DEFAULT_WATCH } from '../model/watch.js';
import type { StoredSettings } from '../model/watch-list.js';
import { fileStamp } from './files.js';
import { whileEditing } from './writer-lock.js';

/** The settings that a storage keeps, as JSON that people may edit. It holds only what was set, not the defaults. */
export class SettingsFile {
  readonly #path: string;
  readonly #file: LowSync<StoredSettings>;
  /** Checking many watches is slow, and one query may read the file several times. */
  #parsed: { readonly text: string; readonly settings: StoredSettings } | undefined;

  constructor(private readonly folder: string) {
    this.#path = join(folder, 'settings.json');
    const stringify = (settings: StoredSettings): string => `${JSON.stringify(settings, null, 2)}\n`;
    const parse = (text: string): StoredSettings => {
      if (this.#parsed?.text !== text) this.#parsed = { text, settings: this.#parse(text) };
      return this.#parsed.settings;
    };
    this.#file = new LowSync(new DataFileSync(this.#path, { parse, stringify }), {});
  }

  read(): StoredSettings {
    this.#file.read();
    return this.#file.data;
  }

  /** Differs once the file has been written again. */
  stamp(): string {
    return fileStamp(this.#path);
  }

  isBlank(): boolean {
    return !statSync(this.#path, { throwIfNoEntry: false })?.size;
  }

  write(settings: StoredSettings): void {
    this.#file.data = settings;
    this.#file.write();
  }

  /** Reads, changes and writes the file as one step, so that two processes never lose each other's edits. */
  update(change: (stored: StoredSettings) => StoredSettings): StoredSettings {
    return whileEditing(this.folder, () => {
      this.write(change(this.read()));
      return this.#file.data;
    });
  }

  #parse(text: string): StoredSettings {
    let settings: unknown;
    try {
      // Trimming also drops a byte order mark.
      settings = JSON.parse(text.trim() || '{}');
    } catch (error) {
      // The parser may go on to quote the file, where a receiver's URL is a secret.
      const slip = messageOf(error).replace(/, (\.\.\.)?".*/, '');
      throw new FreshetError('usage', `${this.#path} is not valid JSON (${slip}).`);
    }
    if (typeof settings !== 'object' || settings === null || Array.isArray(settings)) {
      throw new FreshetError('usage', `${this.#path} must hold one JSON object.`);
    }
    const { watches: listed, ...top } = settings as StoredSettings;
    const watches = listed === undefined ? undefined : checkWatches(listed, () => `"watches" in ${this.#path}`);
    const seedless = watches?.find(({ name, seeds }) => name !== DEFAULT_WATCH && !seeds?.length);
    if (seedless) throw new FreshetError('usage', `The watch "${seedless.name}" in ${this.#path} has no seeds.`);
    const isGiven = (name: string): boolean => [top, ...(watches ?? [])].some((some) => name in some);
    const secret = ['header', 'auth', 'storageState', 'proxy', 'smtp'].find(isGiven);
    if (secret)
      throw new FreshetError('usage', `"${secret}" is not kept in ${this.#path}; give it as a flag or with --config.`);
    return { ...checkSettings(top, (name) => `"${name}" in ${this.#path}`), ...(watches && { watches }) };
  }
}

import { checkSelectors } from '../content/selectors.js';
import { messageOf } from '../model/errors.js';
import { combineRules, type PageRules, type Rule } from '../model/rules.js';
import type { PageSettings, Settings, SettingsFor, SettingsInput } from '../model/settings.js';
import { mergeSettings, resolveSettings } from '../model/settings.js';
import { matchesGlob } from '../site/glob.js';
import { SettingsFile } from '../store/settings-file.js';

/** Resolves what holds for one page: the storage's settings, and the rules that match its URL. */
export function pageSettings(settings: Settings, { url }: { readonly url: string }): PageSettings {
  return { ...settings, rules: rulesFor(url, settings.rules) };
}

export function rulesFor(url: string, rules: readonly Rule[]): PageRules {
  return combineRules(rules.filter(({ match }) => matchesGlob(url, match)));
}

/** A run's settings. The rules follow the settings file, so that a watch takes a new rule without a restart. */
export class LiveSettings {
  #stamp: string;
  #latest: { readonly url: string; readonly settings: PageSettings } | undefined;

  constructor(
    private settings: Settings,
    private readonly file: SettingsFile,
    private readonly notice: (message: string) => void,
  ) {
    this.#stamp = file.stamp();
  }

  readonly settingsFor: SettingsFor = (page) => {
    // A transaction asks several times for one page, so the answer is kept until the code that is running has ended.
    if (!this.#latest) queueMicrotask(() => (this.#latest = undefined));
    if (this.#latest?.url !== page.url) this.#latest = { url: page.url, settings: pageSettings(this.current(), page) };
    return this.#latest.settings;
  };

  current(): Settings {
    const stamp = this.file.stamp();
    if (stamp !== this.#stamp) this.settings = { ...this.settings, rules: this.#readRules() };
    this.#stamp = stamp;
    return this.settings;
  }

  #readRules(): readonly Rule[] {
    try {
      const { rules } = resolveSettings(this.file.read());
      checkSelectors(rules);
      return rules;
    } catch (error) {
      this.notice(`${messageOf(error)} The rules stay as they were.`);
      return this.settings.rules;
    }
  }
}

/** A storage's settings, overridden by any that one command was given. Nothing is written. */
export function settingsIn(storage: string, given: SettingsInput = {}): Settings {
  return resolveSettings(mergeSettings(new SettingsFile(storage).read(), given));
}

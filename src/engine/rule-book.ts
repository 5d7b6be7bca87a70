import { checkSelectors } from '../content/selectors.js';
import { messageOf } from '../model/errors.js';
import { combineRules, type PageRules, type Rule } from '../model/rules.js';
import { resolveSettings } from '../model/settings.js';
import { matchesGlob } from '../site/glob.js';
import type { SettingsFile } from '../store/settings-file.js';

export function rulesFor(url: string, rules: readonly Rule[]): PageRules {
  return combineRules(rules.filter(({ match }) => matchesGlob(url, match)));
}

/** A run's rules. It follows the settings file, so that a watch takes a new rule without a restart. */
export class RuleBook {
  #stamp: string;

  constructor(
    private rules: readonly Rule[],
    private readonly file: SettingsFile,
    private readonly notice: (message: string) => void,
  ) {
    this.#stamp = file.stamp();
  }

  rulesFor(url: string): PageRules {
    const stamp = this.file.stamp();
    if (stamp !== this.#stamp) this.#readAgain();
    this.#stamp = stamp;
    return rulesFor(url, this.rules);
  }

  #readAgain(): void {
    try {
      const { rules } = resolveSettings(this.file.read(), 1);
      checkSelectors(rules);
      this.rules = rules;
    } catch (error) {
      this.notice(`${messageOf(error)} The rules stay as they were.`);
    }
  }
}

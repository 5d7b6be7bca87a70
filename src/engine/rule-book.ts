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
    return rulesFor(url, this.#current());
  }

  /** All that the schedule depends on. */
  intervalRules(): unknown[] {
    return this.#current().flatMap(({ match, minInterval, maxInterval }) =>
      minInterval || maxInterval ? [[match, minInterval, maxInterval]] : [],
    );
  }

  #current(): readonly Rule[] {
    const stamp = this.file.stamp();
    if (stamp !== this.#stamp) this.#readAgain();
    this.#stamp = stamp;
    return this.rules;
  }

  #readAgain(): void {
    try {
      const { rules } = resolveSettings(this.file.read());
      checkSelectors(rules);
      this.rules = rules;
    } catch (error) {
      this.notice(`${messageOf(error)} The rules stay as they were.`);
    }
  }
}

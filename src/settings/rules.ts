import { isDeepStrictEqual } from 'node:util';
import { checkSelectors } from '../content/selectors.js';
import { checkSettings } from '../model/check-settings.js';
import { FreshetError } from '../model/errors.js';
import type { Rule } from '../model/rules.js';
import { DEFAULT_WATCH } from '../model/watch.js';
import { listedWatches, watchNamed } from '../model/watch-list.js';
import { SettingsFile } from '../store/settings-file.js';
import { changeListed } from './watch-edits.js';

// These take no lock on the storage, so they work beside a run.

export function readRules(storage: string, watch = DEFAULT_WATCH): readonly Rule[] {
  return watchNamed(listedWatches(new SettingsFile(storage).read()), watch).settings.rules ?? [];
}

/** The watches that have rules, oldest first. */
export function rulesByWatch(storage: string): { name: string; rules: readonly Rule[] }[] {
  return listedWatches(new SettingsFile(storage).read()).flatMap(({ name, settings: { rules } }) =>
    rules?.length ? { name, rules } : [],
  );
}

/** Takes a checked rule, which goes last unless it is given a number. Returns its number, from 1. */
export function addRule(storage: string, rule: Rule, number = Infinity, watch = DEFAULT_WATCH): number {
  checkSelectors([rule]);
  const rules = readRules(storage, watch);
  const known = rules.findIndex((other) => isDeepStrictEqual(other, rule));
  if (known >= 0) return known + 1;
  const index = Math.min(number - 1, rules.length);
  changeRules(storage, watch, (latest) => latest.toSpliced(index, 0, rule));
  return index + 1;
}

export function removeRule(storage: string, number: number, watch = DEFAULT_WATCH): Rule {
  const rule = readRules(storage, watch)[number - 1];
  if (!rule) throw new FreshetError('usage', `There is no rule ${number}; "freshet rules" lists them.`);
  changeRules(storage, watch, (latest) => latest.toSpliced(number - 1, 1));
  return rule;
}

function changeRules(storage: string, watch: string, change: (rules: readonly Rule[]) => readonly Rule[]): void {
  changeListed(storage, watch, ({ settings }) => ({
    settings: { ...settings, ...checkSettings({ rules: change(settings.rules ?? []) }, () => 'The rules') },
  }));
}

import { isDeepStrictEqual } from 'node:util';
import { checkSelectors } from '../content/selectors.js';
import { checkSettings } from '../model/check-settings.js';
import { FreshetError } from '../model/errors.js';
import type { Rule } from '../model/rules.js';
import { makeFolder } from '../store/files.js';
import { SettingsFile } from '../store/settings-file.js';
import { explainStorageError } from '../store/storage-error.js';

// These take no lock on the storage, so they work beside a watch.

export function readRules(storage: string): readonly Rule[] {
  return new SettingsFile(storage).read().rules ?? [];
}

/** Takes a checked rule, which goes last unless it is given a number. Returns its number, from 1. */
export function addRule(storage: string, rule: Rule, number = Infinity): number {
  checkSelectors([rule]);
  const rules = readRules(storage);
  const known = rules.findIndex((other) => isDeepStrictEqual(other, rule));
  if (known >= 0) return known + 1;
  const index = Math.min(number - 1, rules.length);
  writeRules(storage, rules.toSpliced(index, 0, rule));
  return index + 1;
}

export function removeRule(storage: string, number: number): Rule {
  const rules = readRules(storage);
  const rule = rules[number - 1];
  if (!rule) throw new FreshetError('usage', `There is no rule ${number}; "freshet rules" lists them.`);
  writeRules(storage, rules.toSpliced(number - 1, 1));
  return rule;
}

function writeRules(storage: string, rules: readonly Rule[]): void {
  const file = new SettingsFile(storage);
  const settings = { ...file.read(), ...checkSettings({ rules }, () => 'The rules') };
  try {
    makeFolder(storage);
    file.write(settings);
  } catch (error) {
    throw explainStorageError(error, storage);
  }
}

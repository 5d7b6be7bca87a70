import { checkRule } from '../../model/check-settings.js';
import { FreshetError } from '../../model/errors.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import type { Rule } from '../../model/rules.js';
import { stepsText } from '../../model/steps.js';
import { DEFAULT_WATCH } from '../../model/watch.js';
import { addRule, readRules, removeRule } from '../../settings/rules.js';
import { storedWatches } from '../../settings/stored-watches.js';
import { flagOf, type WatchFlags } from '../arguments.js';
import { log, print } from '../output.js';
import { commandLine, quoted } from '../text/words.js';

export function list({ storage, json, watch }: WatchFlags): void {
  const rules = readRules(storage, watch);
  for (const [index, rule] of rules.entries()) tell('', index + 1, rule, json);
  if (rules.length === 0 && !json)
    print(`No rules. Add one as in: ${commandLine(['rules', 'add', '/blog/*', '--ignore', '.comments'], storage)}`);
}

export function add(match: string, { storage, json, watch, ...overrides }: WatchFlags): void {
  if (Object.keys(overrides).length === 0)
    throw new FreshetError(
      'usage',
      'A rule needs --content, --ignore, --ignore-text, --min-change, --wait-for, --min-interval, --max-interval or --when.',
    );
  const rule = checkRule({ match, ...overrides }, (name) => (name === 'match' ? 'The pattern' : flagOf(name)));
  tell('Added rule ', addRule(storage, rule, Infinity, watch), rule, json);
  const names = storedWatches(storage).map(({ name }) => name);
  if (watch === undefined && names.length > 0 && !names.includes(DEFAULT_WATCH))
    log('It belongs to the watch "default", which has no seeds; --watch gives a rule to another.');
}

export function remove(number: number, { storage, json, watch }: WatchFlags): void {
  tell('Removed rule ', number, removeRule(storage, number, watch), json);
}

function tell(lead: string, number: number, rule: Rule, json = false): void {
  const { match, steps, ...overrides } = rule;
  const flags = Object.entries(overrides).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `${flagOf(name)} ${quoted(String(value))}`),
  );
  if (steps) flags.push(`(steps: ${stepsText(steps) || 'none'})`);
  print(
    json
      ? jsonLine({ type: 'rule', number, ...rule })
      : oneLine(`${lead}${number}: ${quoted(match)} ${flags.join(' ')}`),
  );
}

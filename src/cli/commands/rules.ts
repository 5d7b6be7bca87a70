import { checkRule } from '../../model/check-settings.js';
import { FreshetError } from '../../model/errors.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import type { Rule } from '../../model/rules.js';
import { addRule, readRules, removeRule } from '../../settings/rules.js';
import { type CommonFlags, flagOf } from '../arguments.js';
import { print } from '../output.js';
import { commandLine, quoted } from '../text/words.js';

export function list({ storage, json }: CommonFlags): void {
  const rules = readRules(storage);
  for (const [index, rule] of rules.entries()) tell('', index + 1, rule, json);
  if (rules.length === 0 && !json)
    print(`No rules. Add one as in: ${commandLine(['rules', 'add', '/blog/*', '--ignore', '.comments'], storage)}`);
}

export function add(match: string, { storage, json, ...overrides }: CommonFlags): void {
  if (Object.keys(overrides).length === 0)
    throw new FreshetError(
      'usage',
      'A rule needs --content, --ignore, --ignore-text, --min-change, --wait-for, --min-interval or --max-interval.',
    );
  const rule = checkRule({ match, ...overrides }, (name) => (name === 'match' ? 'The pattern' : flagOf(name)));
  tell('Added rule ', addRule(storage, rule), rule, json);
}

export function remove(number: number, { storage, json }: CommonFlags): void {
  tell('Removed rule ', number, removeRule(storage, number), json);
}

function tell(lead: string, number: number, rule: Rule, json = false): void {
  const { match, ...overrides } = rule;
  const flags = Object.entries(overrides).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `${flagOf(name)} ${quoted(String(value))}`),
  );
  print(
    json
      ? jsonLine({ type: 'rule', number, ...rule })
      : oneLine(`${lead}${number}: ${quoted(match)} ${flags.join(' ')}`),
  );
}

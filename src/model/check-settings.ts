import { z } from 'zod';
import { readHeader, readProxy } from './access.js';
import { POLICY_NAMES, SCOPE_NAMES, SITEMAP_MODES, STRATEGY_NAMES } from './choices.js';
import { KNOWN_CONDITIONS, readCondition } from './condition.js';
import { DAY, parseBudget, parseDuration } from './duration.js';
import { FreshetError } from './errors.js';
import { LIMITS } from './limits.js';
import { readMailbox, readSmtp, SMTP_FORM } from './mail.js';
import { type Overrides, type Rule, textPattern } from './rules.js';
import type { SettingsInput } from './settings.js';
import { closestName } from './spelling.js';
import { faultOfSignIn, faultOfSteps } from './steps.js';
import { readTypedUrl } from './url.js';

function oneOf(names: readonly string[]): z.ZodType {
  return z.enum(names, { error: `one of ${names.join(', ')}` });
}

function count(least: number, most = Number.MAX_SAFE_INTEGER): z.ZodType {
  const error = `a whole number ${most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`}`;
  return z.int({ error }).min(least, { error }).max(most, { error });
}

function text(error: string, isValid: (value: string) => boolean): z.ZodType {
  return z.string({ error }).refine(isValid, { error });
}

function duration(example: string, least: number, most: number): z.ZodType {
  const bounds = [least > 0 ? ', above zero' : '', most === DAY ? ', a day at most' : ''].join('');
  return text(`a duration with a unit${bounds}, such as ${example}`, (value) => {
    const ms = parseDuration(value);
    return ms !== undefined && ms >= least && ms <= most;
  });
}

function isReadBy(read: (value: string) => unknown): (value: string) => boolean {
  return (value) => {
    try {
      return Boolean(read(value));
    } catch {
      return false;
    }
  };
}

function list(what: string, isValid = (value: string): boolean => value.trim() !== ''): z.ZodType {
  const item = text(`${what}, or a list of them`, isValid);
  return z.union([item, z.array(item)], { error: `${what}, or a list of them` });
}

function atMost(count: number, schema: z.ZodType): z.ZodType {
  return schema.refine((value) => [value].flat().length <= count, {
    error: `a list of ${count.toLocaleString('en')} at most`,
  });
}

/** For a setting whose message says which part of it is wrong. */
function faultless(faultOf: (value: unknown) => string | undefined): z.ZodType {
  return z.custom((value) => faultOf(value) === undefined, { error: ({ input }) => faultOf(input) });
}

const isWebUrl = (value: string): boolean => /^https?:$/.test(URL.parse(value)?.protocol ?? '');
const RECEIVERS = atMost(LIMITS.receivers, list('an http or https URL', isWebUrl));
const SWITCH = z.boolean({ error: 'true or false' });
const FRACTION = 'a number from 0 to 1, such as 0.3';
const LEAST_CHANGE = 'a number of words, such as 5, or a part of the content, such as 2%';

const OVERRIDE_SCHEMAS: Record<keyof Overrides, z.ZodType> = {
  content: list('a CSS selector'),
  ignore: list('a CSS selector'),
  ignoreText: list(
    'some words with * for any others, or a valid /regular expression/',
    isReadBy((value) => /[^\s*]/.test(value) && textPattern(value)),
  ),
  minChange: z.custom(
    (value) => (typeof value === 'string' ? /^(100|\d?\d(\.\d+)?)%$/.test(value) : count(0).safeParse(value).success),
    { error: LEAST_CHANGE },
  ),
  waitFor: text('a CSS selector', (value) => value.trim() !== ''),
  minInterval: duration('1h', 1, Infinity),
  maxInterval: duration('7d', 1, Infinity),
  when: atMost(LIMITS.conditions, list(`a known condition (${KNOWN_CONDITIONS})`, isReadBy(readCondition))),
};

const RULE_SCHEMAS: Record<keyof Rule, z.ZodType> = {
  match: text('a URL pattern', (value) => value.trim() !== ''),
  ...OVERRIDE_SCHEMAS,
  steps: faultless(faultOfSteps),
};

const RULES = `a list of ${LIMITS.rules.toLocaleString('en')} rules at most, each with a "match" pattern`;

const SCHEMAS: Record<keyof SettingsInput, z.ZodType> = {
  strategy: oneOf(STRATEGY_NAMES),
  recomputeEvery: count(1),
  topic: text(
    `one or more words, of ${LIMITS.topicWordsLength.toLocaleString('en')} characters at most`,
    (value) => /[\p{L}\p{N}]/u.test(value) && value.length <= LIMITS.topicWordsLength,
  ),
  topicExample: list('the URL of a page', isReadBy(readTypedUrl)),
  minRelevance: z.number({ error: FRACTION }).min(0, { error: FRACTION }).max(1, { error: FRACTION }),
  sitemaps: oneOf(SITEMAP_MODES),
  policy: oneOf(POLICY_NAMES),
  every: duration('1d', 1, Infinity),
  budget: text('visits per period, such as 500/day', (value) => parseBudget(value) !== undefined),
  queries: atMost(LIMITS.queries, list('some words')),
  webhook: RECEIVERS,
  slack: RECEIVERS,
  discord: RECEIVERS,
  ntfy: atMost(
    LIMITS.receivers,
    list(
      'the URL of a topic, such as https://ntfy.sh/my-topic',
      (value) => isWebUrl(value) && new URL(value).pathname !== '/',
    ),
  ),
  email: atMost(LIMITS.receivers, list('an e-mail address', isReadBy(readMailbox))),
  emailFrom: text('an e-mail address', isReadBy(readMailbox)),
  smtp: text(SMTP_FORM, isReadBy(readSmtp)),
  digest: duration('1d', 1, Infinity),
  onChange: text('a command', (value) => value.trim() !== '' && !value.includes('\0')),
  feed: text('the path of a file', (value) => value !== ''),
  alertHealth: SWITCH,
  scope: oneOf(SCOPE_NAMES),
  include: list('a URL pattern'),
  exclude: list('a URL pattern'),
  maxPages: count(1),
  maxDepth: count(0),
  delay: duration('250ms', 0, DAY),
  concurrency: count(1, LIMITS.concurrency),
  timeout: duration('30s', 1, DAY),
  ...OVERRIDE_SCHEMAS,
  rules: z
    .array(z.looseObject({ match: z.string({ error: RULES }) }, { error: RULES }), { error: RULES })
    .max(LIMITS.rules, { error: RULES }),
  signIn: faultless(faultOfSignIn),
  keepVersions: count(1),
  keepFor: duration('90d', 1, Infinity),
  browser: text('the path of a browser', (value) => value !== ''),
  click: SWITCH,
  route: SWITCH,
  parse: SWITCH,
  revalidate: SWITCH,
  allowPrivate: SWITCH,
  allowTraps: SWITCH,
  locale: text('a language tag, such as de-DE', isReadBy(Intl.getCanonicalLocales)),
  timezone: text(
    'the name of a time zone, such as Europe/Berlin',
    isReadBy((timeZone) => /^[A-Z]/.test(timeZone) && new Intl.DateTimeFormat('en', { timeZone })),
  ),
  viewport: text('a width and a height from 100 to 9999, such as 1366x900', (value) =>
    /^[1-9]\d{2,3}[x×][1-9]\d{2,3}$/.test(value),
  ),
  header: list('"Name: value" in ASCII, for a header other than User-Agent or Host', isReadBy(readHeader)),
  auth: text('"user:password"', (value) => /^[^\p{Cc}:]*:\P{Cc}*$/u.test(value)),
  storageState: text('the path of a file', (value) => value !== ''),
  proxy: text(
    'an http, https or socks5 URL, such as http://user:password@proxy:8080, with any "/", "?" or "#" of the password as %2F, %3F or %23',
    isReadBy(readProxy),
  ),
};

/** Error messages never quote the values of these settings. */
const SECRETS = new Set([
  'header',
  'auth',
  'proxy',
  'webhook',
  'slack',
  'discord',
  'ntfy',
  'smtp',
  'email',
  'emailFrom',
  'signIn',
  'steps',
]);

/** How a message names a setting: as an option, a flag, or a key in a file. `rule` counts from 0. */
export type Label = (name: string, rule?: number) => string;

const asOption: Label = (name) => `The option "${name}"`;

/** Validates settings from a user or a program. */
export function checkSettings(input: object, label: Label = asOption): SettingsInput {
  const settings: SettingsInput = checkFields(input, SCHEMAS, label);
  for (const [index, rule] of (settings.rules ?? []).entries())
    checkRule(rule, (name) => `${label('rules', index)}, rule ${index + 1}: "${name}"`);
  return settings;
}

export function checkRule(input: object, label: (name: string) => string): Rule {
  return checkFields(input, RULE_SCHEMAS, label) as Rule;
}

function checkFields(input: object, schemas: Record<string, z.ZodType>, label: (name: string) => string): object {
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(schemas, name)) {
      const meant = closestName(name, Object.keys(schemas));
      const help = meant ? `did you mean "${meant}"?` : `the settings are ${Object.keys(schemas).join(', ')}.`;
      throw new FreshetError('usage', `${label(name)} is not a setting; ${help}`);
    }
    const issue = value === null ? undefined : schemas[name]?.safeParse(value).error?.issues[0];
    if (!issue) continue;
    const given = SECRETS.has(name) ? '' : `, not ${String(JSON.stringify(value)).slice(0, 200)}`;
    throw new FreshetError('usage', `${label(name)} must be ${issue.message}${given}.`);
  }
  const { minInterval, maxInterval } = input as Overrides;
  if (minInterval && maxInterval && (parseDuration(minInterval) ?? 0) > (parseDuration(maxInterval) ?? 0))
    throw new FreshetError(
      'usage',
      `${label('minInterval')} (${minInterval}) is above the greatest interval (${maxInterval}).`,
    );
  return Object.fromEntries(given);
}

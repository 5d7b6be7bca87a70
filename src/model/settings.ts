import { z } from 'zod';
import {
  DEFAULTS,
  POLICY_NAMES,
  type PolicyName,
  SCOPE_NAMES,
  type ScopeName,
  SITEMAP_MODES,
  type SitemapMode,
  STRATEGY_NAMES,
  type StrategyName,
} from './choices.js';
import { DAY, parseBudget, parseDuration } from './duration.js';
import { FreshetError } from './errors.js';
import { LIMITS } from './limits.js';
import { type Overrides, type Rule, textPattern } from './rules.js';
import { readTypedUrl } from './url.js';

/** A crawl's settings as people write them. The storage keeps them; `null` puts one back to its default. */
export interface SettingsInput extends Overrides {
  /** Which page goes next. */
  strategy?: StrategyName | null;
  /** Visits between two PageRank runs. */
  recomputeEvery?: number | null;
  /** Words for the `topic` strategy, which they imply. */
  topic?: string | null;
  /** URLs of pages that are on the topic. */
  topicExample?: string | readonly string[] | null;
  /** From 0 to 1. Under `topic`, a page that is less relevant is not stored. */
  minRelevance?: number | null;
  /** Whether sitemaps and feeds are read. `auto` reads them unless the depth is limited or the scope is `page`. */
  sitemaps?: SitemapMode | null;
  /** When a page is visited again. */
  policy?: PolicyName | null;
  /** The revisit budget: one visit for each page in this period, such as `1d`. */
  every?: string | null;
  /** The revisit budget outright, such as `500/day`. */
  budget?: string | null;
  /** What people search for, to the `impact` policy. */
  queries?: string | readonly string[] | null;
  /** URLs that get each change as signed JSON. */
  webhook?: string | readonly string[] | null;
  /** URLs that get each change as a Slack message. */
  slack?: string | readonly string[] | null;
  /** A shell command that gets each change on its standard input. */
  onChange?: string | null;
  /** The path of an Atom file that lists the latest changes. */
  feed?: string | null;
  scope?: ScopeName | null;
  include?: string | readonly string[] | null;
  exclude?: string | readonly string[] | null;
  maxPages?: number | null;
  maxDepth?: number | null;
  /** Least time between two visits to one host, such as `250ms`. */
  delay?: string | null;
  /** Tabs at once. */
  concurrency?: number | null;
  /** The deadline of one page load, such as `30s`. */
  timeout?: string | null;
  /** Overrides for the pages that match a pattern. */
  rules?: readonly Rule[] | null;
  /** The most versions kept of one page. */
  keepVersions?: number | null;
  /** How long replaced versions and changes are kept, such as `90d`. */
  keepFor?: string | null;
  /** The path of a Chromium executable. */
  browser?: string | null;
}

/** Settings with their defaults filled in and their durations in milliseconds. */
export interface Settings {
  readonly strategy: StrategyName;
  readonly recomputeEvery: number | undefined;
  readonly topic: string | undefined;
  readonly topicExamples: readonly string[];
  /** Zero unless the strategy is `topic`. */
  readonly minRelevance: number;
  readonly sitemaps: boolean;
  readonly policy: PolicyName;
  readonly every: number;
  /** The time between any two revisits, when the budget is set outright. */
  readonly budgetGap: number | undefined;
  readonly queries: readonly string[];
  readonly webhooks: readonly string[];
  readonly slack: readonly string[];
  readonly onChange: string | undefined;
  readonly feed: string | undefined;
  readonly scope: ScopeName;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly maxPages: number;
  readonly maxDepth: number;
  readonly delay: number;
  readonly concurrency: number;
  readonly timeout: number;
  /** The overrides for every page come first. */
  readonly rules: readonly Rule[];
  readonly keepVersions: number | undefined;
  readonly keepFor: number | undefined;
  readonly browser: string | undefined;
}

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

const RECEIVERS = atMost(
  LIMITS.receivers,
  list('an http or https URL', (value) => /^https?:$/.test(URL.parse(value)?.protocol ?? '')),
);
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
  minInterval: duration('1h', 1, Infinity),
  maxInterval: duration('7d', 1, Infinity),
};

const RULE_SCHEMAS: Record<keyof Rule, z.ZodType> = {
  match: text('a URL pattern', (value) => value.trim() !== ''),
  ...OVERRIDE_SCHEMAS,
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
  onChange: text('a command', (value) => value.trim() !== '' && !value.includes('\0')),
  feed: text('the path of a file', (value) => value !== ''),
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
  keepVersions: count(1),
  keepFor: duration('90d', 1, Infinity),
  browser: text('the path of a browser', (value) => value !== ''),
};

const asOption = (name: string): string => `The option "${name}"`;

/** Checks settings from outside. `label` says how a message names a setting: as an option, a flag, or a key in a file. */
export function checkSettings(input: object, label: (name: string) => string = asOption): SettingsInput {
  const settings: SettingsInput = checkFields(input, SCHEMAS, label);
  for (const [index, rule] of (settings.rules ?? []).entries())
    checkRule(rule, (name) => `${label('rules')}, rule ${index + 1}: "${name}"`);
  return settings;
}

export function checkRule(input: object, label: (name: string) => string): Rule {
  return checkFields(input, RULE_SCHEMAS, label) as Rule;
}

function checkFields(input: object, schemas: Record<string, z.ZodType>, label: (name: string) => string): object {
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(schemas, name)) {
      const known = Object.keys(schemas).join(', ');
      throw new FreshetError('usage', `${label(name)} is not a setting; the settings are ${known}.`);
    }
    const issue = schemas[name]?.nullable().safeParse(value).error?.issues[0];
    if (issue)
      throw new FreshetError(
        'usage',
        `${label(name)} must be ${issue.message}, not ${String(JSON.stringify(value)).slice(0, 200)}.`,
      );
  }
  const { minInterval, maxInterval } = input as Overrides;
  if (minInterval && maxInterval && (parseDuration(minInterval) ?? 0) > (parseDuration(maxInterval) ?? 0))
    throw new FreshetError(
      'usage',
      `${label('minInterval')} (${minInterval}) is above the greatest interval (${maxInterval}).`,
    );
  return Object.fromEntries(given);
}

function hasTopic({ topic, topicExample }: SettingsInput): boolean {
  return Boolean(topic) || [topicExample ?? []].flat().length > 0;
}

/** Refuses topic settings that do not go together. `given` holds those of this run. */
export function checkTopic({ strategy, topic, topicExamples }: Settings, given: SettingsInput): void {
  if (strategy === 'topic' && !topic && topicExamples.length === 0)
    throw new FreshetError('usage', 'The topic strategy needs --topic "words" or --topic-example URL.');
  if (strategy !== 'topic' && given.minRelevance)
    throw new FreshetError('usage', '--min-relevance needs the topic strategy, with --topic or --topic-example.');
}

/** `later` wins. The two ways to give a budget replace each other, and a topic replaces an earlier strategy. */
export function overlaySettings(earlier: SettingsInput, later: SettingsInput): SettingsInput {
  return { ...earlier, ...(later.every ? { budget: null } : {}), ...(hasTopic(later) && { strategy: null }), ...later };
}

/** The settings to store: those put back to their defaults are left out. */
export function mergeSettings(stored: SettingsInput, given: SettingsInput): SettingsInput {
  return Object.fromEntries(Object.entries(overlaySettings(stored, given)).filter(([, value]) => value !== null));
}

/** Takes checked settings. */
export function resolveSettings(input: SettingsInput, cores: number): Settings {
  const milliseconds = (name: 'every' | 'delay' | 'timeout'): number =>
    parseDuration(input[name] ?? DEFAULTS[name]) ?? 0;
  const listed = (name: 'include' | 'exclude' | 'topicExample' | 'queries' | 'webhook' | 'slack'): string[] => [
    ...new Set([input[name] ?? []].flat()),
  ];
  const strategy = input.strategy ?? (hasTopic(input) ? 'topic' : DEFAULTS.strategy);
  const { content, ignore, ignoreText, minChange, minInterval, maxInterval } = input;
  const isBounded = typeof input.maxDepth === 'number' || input.scope === 'page';
  return {
    strategy,
    recomputeEvery: input.recomputeEvery ?? undefined,
    topic: input.topic ?? undefined,
    topicExamples: listed('topicExample'),
    minRelevance: strategy === 'topic' ? (input.minRelevance ?? 0) : 0,
    sitemaps: (input.sitemaps ?? DEFAULTS.sitemaps) === 'auto' ? !isBounded : input.sitemaps === 'on',
    policy: input.policy ?? DEFAULTS.policy,
    every: milliseconds('every'),
    budgetGap: input.budget ? parseBudget(input.budget) : undefined,
    queries: listed('queries'),
    webhooks: listed('webhook'),
    slack: listed('slack'),
    onChange: input.onChange ?? undefined,
    feed: input.feed ?? undefined,
    scope: input.scope ?? DEFAULTS.scope,
    include: listed('include'),
    exclude: listed('exclude'),
    maxPages: input.maxPages ?? Infinity,
    maxDepth: input.maxDepth ?? Infinity,
    delay: milliseconds('delay'),
    concurrency: input.concurrency ?? Math.min(2 * cores, 12),
    timeout: milliseconds('timeout'),
    rules: [{ match: '*', content, ignore, ignoreText, minChange, minInterval, maxInterval }, ...(input.rules ?? [])],
    keepVersions: input.keepVersions ?? undefined,
    keepFor: input.keepFor ? parseDuration(input.keepFor) : undefined,
    browser: input.browser ?? undefined,
  };
}

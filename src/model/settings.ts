import type { AccessInput } from './access.js';
import { DEFAULTS, type PolicyName, type ScopeName, type SitemapMode, type StrategyName } from './choices.js';
import { parseBudget, parseDuration } from './duration.js';
import { FreshetError } from './errors.js';
import type { Overrides, PageRules, Rule } from './rules.js';
import type { SignIn } from './steps.js';

/** A crawl's settings as people write them. The storage keeps them; `null` puts one back to its default. */
export interface SettingsInput extends Overrides, AccessInput {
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
  /** What people search for. The `impact` policy uses it. */
  queries?: string | readonly string[] | null;
  /** URLs that get each change as signed JSON. */
  webhook?: string | readonly string[] | null;
  /** URLs that get each change as a Slack message. */
  slack?: string | readonly string[] | null;
  /** URLs of Discord webhooks. */
  discord?: string | readonly string[] | null;
  /** URLs of ntfy topics. */
  ntfy?: string | readonly string[] | null;
  /** Addresses that get each change by e-mail, through `smtp`. */
  email?: string | readonly string[] | null;
  /** The sender of those e-mails. */
  emailFrom?: string | null;
  /** E-mail, Slack, Discord and ntfy get one message in each such period, such as `1d`. */
  digest?: string | null;
  /** A shell command that gets each change on its standard input. */
  onChange?: string | null;
  /** The path of an Atom file that lists the latest changes. */
  feed?: string | null;
  /** Also tells the receivers when a site's health moves. On for a named watch, and off for `default`. */
  alertHealth?: boolean | null;
  scope?: ScopeName | null;
  include?: string | readonly string[] | null;
  exclude?: string | readonly string[] | null;
  maxPages?: number | null;
  maxDepth?: number | null;
  /** Least time between two visits to one host, such as `250ms`. */
  delay?: string | null;
  /** Tabs at once. */
  concurrency?: number | null;
  /** The time limit of one page load, such as `30s`. */
  timeout?: string | null;
  /** Overrides for the pages that match a pattern. */
  rules?: readonly Rule[] | null;
  /** Steps that sign in, whenever there is no signed-in state or it has expired. */
  signIn?: SignIn | null;
  /** The most versions kept of one page. */
  keepVersions?: number | null;
  /** How long replaced versions and changes are kept, such as `90d`. */
  keepFor?: string | null;
  /** The path of a Chromium executable. */
  browser?: string | null;
  /** Also finds the pages that only a click reveals. */
  click?: boolean | null;
  /** Whether pages may be reached through a running app's router. On by default. */
  route?: boolean | null;
  /** Whether a page may be read without a browser where checked renders show that it adds nothing. On by default. */
  parse?: boolean | null;
  /** Whether a revisit may skip the render of a page whose inputs are unchanged. On by default. */
  revalidate?: boolean | null;
  /** Lets public pages lead to loopback, private and link-local addresses. */
  allowPrivate?: boolean | null;
  /** Follows links that look like a crawler trap. */
  allowTraps?: boolean | null;
  /** Such as `de-DE`. */
  locale?: string | null;
  /** Such as `Europe/Berlin`. */
  timezone?: string | null;
  /** Such as `1366x900`. */
  viewport?: string | null;
}

/** What the browser tells pages of itself. The machine's own values are never used, so that a page reads the same at every visit. */
export interface Emulation {
  readonly locale: string;
  readonly timezoneId: string;
  readonly viewport: { readonly width: number; readonly height: number };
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
  readonly discord: readonly string[];
  readonly ntfy: readonly string[];
  readonly emails: readonly string[];
  readonly emailFrom: string | undefined;
  /** Zero if changes are not held. */
  readonly digest: number;
  readonly onChange: string | undefined;
  readonly feed: string | undefined;
  readonly alertHealth: boolean;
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
  readonly signIn: SignIn | undefined;
  readonly keepVersions: number | undefined;
  readonly keepFor: number | undefined;
  readonly browser: string | undefined;
  readonly click: boolean;
  readonly route: boolean;
  readonly parse: boolean;
  readonly revalidate: boolean;
  readonly allowPrivate: boolean;
  readonly allowTraps: boolean;
  readonly emulation: Emulation;
}

/** The settings that hold for one page. Those that only a whole storage can have are left out. */
export interface PageSettings
  extends Omit<Settings, 'rules' | 'strategy' | 'recomputeEvery' | 'concurrency' | 'browser'> {
  readonly rules: PageRules;
  /** The name of the watch that these come from: the oldest that holds the page. */
  readonly watch: string;
}

/** The one way in which a stage of a visit gets settings. */
export type SettingsFor = (page: { readonly url: string; readonly holders?: number }) => PageSettings;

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
export function resolveSettings(input: SettingsInput, cores = 1): Settings {
  const milliseconds = (name: 'every' | 'delay' | 'timeout'): number =>
    parseDuration(input[name] ?? DEFAULTS[name]) ?? 0;
  const listed = (
    name: 'include' | 'exclude' | 'topicExample' | 'queries' | 'webhook' | 'slack' | 'discord' | 'ntfy' | 'email',
  ): string[] => [...new Set([input[name] ?? []].flat())];
  const strategy = input.strategy ?? (hasTopic(input) ? 'topic' : DEFAULTS.strategy);
  const { content, ignore, ignoreText, minChange, waitFor, minInterval, maxInterval, when } = input;
  const [width = 0, height = 0] = (input.viewport ?? DEFAULTS.viewport).split(/\D/).map(Number);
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
    discord: listed('discord'),
    ntfy: listed('ntfy'),
    emails: listed('email'),
    emailFrom: input.emailFrom ?? undefined,
    digest: parseDuration(input.digest ?? '') ?? 0,
    onChange: input.onChange ?? undefined,
    feed: input.feed ?? undefined,
    alertHealth: input.alertHealth ?? false,
    scope: input.scope ?? DEFAULTS.scope,
    include: listed('include'),
    exclude: listed('exclude'),
    maxPages: input.maxPages ?? Infinity,
    maxDepth: input.maxDepth ?? Infinity,
    delay: milliseconds('delay'),
    concurrency: input.concurrency ?? Math.min(2 * cores, 12),
    timeout: milliseconds('timeout'),
    rules: [
      { match: '*', content, ignore, ignoreText, minChange, waitFor, minInterval, maxInterval, when },
      ...(input.rules ?? []),
    ],
    signIn: input.signIn ?? undefined,
    keepVersions: input.keepVersions ?? undefined,
    keepFor: input.keepFor ? parseDuration(input.keepFor) : undefined,
    browser: input.browser ?? undefined,
    click: input.click ?? false,
    route: input.route ?? true,
    parse: input.parse ?? true,
    revalidate: input.revalidate ?? true,
    allowPrivate: input.allowPrivate ?? false,
    allowTraps: input.allowTraps ?? false,
    emulation: {
      locale: Intl.getCanonicalLocales(input.locale ?? DEFAULTS.locale)[0] as string,
      timezoneId: input.timezone ?? DEFAULTS.timezone,
      viewport: { width, height },
    },
  };
}

import { type Failure, failure } from './failure.js';
import { literalPattern, type Rule } from './rules.js';
import { actionOf, type SignIn, type Step } from './steps.js';

/** The values of environment variables, by their names. They are held in memory alone. */
export type Secrets = Readonly<Record<string, string>>;

/** `$${NAME}` is the text `${NAME}` itself. */
const VARIABLE = /\$(\$?)\{([A-Za-z_]\w*)\}/g;
/** A shorter value is hidden only as a whole word, or the user "ann" would be found in "planning". */
const DISTINCT_LENGTH = 8;

export function variablesIn(...lists: readonly (readonly Step[] | null | undefined)[]): string[] {
  const texts = lists.flatMap((steps) => (steps ?? []).map(actionOf)).flatMap((one) => [one.selector, one.value ?? '']);
  const names = texts.flatMap((text) =>
    [...text.matchAll(VARIABLE)].flatMap(([, escaped, name = '']) => (escaped ? [] : name)),
  );
  return [...new Set(names)];
}

/** Those whose values a page may show: what its watch signs in with, and what its own steps use. */
export function variablesOf(settings: {
  readonly signIn: SignIn | undefined;
  readonly rules: { readonly steps?: readonly Step[] | undefined };
}): string[] {
  return variablesIn(settings.signIn?.steps, settings.rules.steps);
}

/** These settings decide which sites a rule's steps run on, and who sees what steps send. */
const STEERING = ['seeds', 'scope', 'include', 'proxy'] as const;

/** The first of the given settings that could send the values of a watch's variables somewhere new. */
export function steeringSetting(
  { signIn, rules }: { readonly signIn?: SignIn | null; readonly rules?: readonly Rule[] | null },
  isChanged: (name: (typeof STEERING)[number]) => boolean,
): string | undefined {
  if (variablesIn(...(rules ?? []).map(({ steps }) => steps)).length > 0) return STEERING.find(isChanged);
  // A sign-in names its own site.
  return variablesIn(signIn?.steps).length > 0 && isChanged('proxy') ? 'proxy' : undefined;
}

export function missingVariable(names: readonly string[]): Failure | undefined {
  const name = names.find((one) => !valueOfVariable(one));
  return name === undefined
    ? undefined
    : failure(`the steps need the environment variable ${name}, which is not set`, 'never');
}

export function readSecrets(names: readonly string[]): Secrets {
  return Object.fromEntries(names.map((name) => [name, valueOfVariable(name)]).filter(([, value]) => value));
}

function valueOfVariable(name: string): string | undefined {
  return Object.hasOwn(process.env, name) ? process.env[name] : undefined;
}

export function expand(text: string, secrets: Secrets): string {
  return text.replace(VARIABLE, (whole, escaped, name) => (escaped ? whole.slice(1) : (secrets[name] ?? '')));
}

/** A value as it is, and as URLs, forms, JSON and Base64 spell it. Stored sessions name these by their places. */
export function spellingsOf(value: string): string[] {
  return [
    value,
    encodeURIComponent(value),
    new URLSearchParams({ v: value }).toString().slice(2),
    JSON.stringify(value).slice(1, -1),
    Buffer.from(value).toString('base64').replace(/=+$/, ''),
  ];
}

/** Finds any of some values in a text, in any spelling and any case. The group that matches tells which. */
export function patternOf(values: readonly string[]): RegExp {
  const sourceOf = (text: string): string =>
    text.length < DISTINCT_LENGTH ? `(?<![A-Za-z0-9])${literalPattern(text)}(?![A-Za-z0-9])` : literalPattern(text);
  const groups = values.map((value) => `(${[...new Set(spellingsOf(value))].map(sourceOf).join('|')})`);
  return new RegExp(groups.join('|'), 'gi');
}

/** Gives a function that puts `${NAME}` in the place of each value. */
export function redactor(secrets: Secrets): (text: string) => string {
  const entries = Object.entries(secrets).sort(([, one], [, other]) => other.length - one.length);
  if (entries.length === 0) return (text) => text;
  const pattern = patternOf(entries.map(([, value]) => value));
  return (text) => text.replace(pattern, (_, ...groups) => `\${${entries[groups.findIndex(Boolean)]?.[0]}}`);
}

/** These fields of a snapshot hold freshet's own words, which a value such as "table" must not change. */
export const SNAPSHOT_WORDS: ReadonlySet<string> = new Set([
  'tag',
  'kind',
  'opens',
  'shift',
  'firstSeen',
  'directives',
  'steps',
]);

/** Copies plain data with each of its texts changed, but for those in the fields named. */
export function mapTexts<Data>(data: Data, change: (text: string) => string, spared?: ReadonlySet<string>): Data {
  if (typeof data === 'string') return change(data) as Data;
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map((item) => mapTexts(item, change, spared)) as Data;
  const copy = ([name, value]: [string, unknown]): [string, unknown] => [
    name,
    spared?.has(name) ? value : mapTexts(value, change, spared),
  ];
  return Object.fromEntries(Object.entries(data).map(copy)) as Data;
}

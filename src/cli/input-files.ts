import { existsSync, readFileSync, statSync } from 'node:fs';
import { describeFileError, FreshetError, messageOf } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { readTypedSeed } from '../model/range.js';
import { checkSettings, type SettingsInput } from '../model/settings.js';
import { decodeText } from '../model/text.js';

/** Reads UTF-8, or UTF-16 with a byte order mark. */
function readText(path: string): string {
  let bytes: Buffer;
  try {
    if (statSync(path).size > LIMITS.inputFileBytes)
      throw new Error(`it is past the limit of ${LIMITS.inputFileBytes / 2 ** 20} MB`);
    bytes = readFileSync(path);
  } catch (error) {
    throw new FreshetError('usage', `Cannot read ${path}: ${describeFileError(error)}.`);
  }
  return decodeText(bytes);
}

/** One URL a line. Blank lines are passed over, and so is a `#` comment that starts a line or follows a space. */
export function readSeedsFile(path: string, check: (seed: string) => unknown = readTypedSeed): string[] {
  const seeds = readText(path)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      const seed = line.replace(/(^|\s)#.*/, '').trim();
      if (seed === '') return [];
      try {
        check(seed);
      } catch (error) {
        throw new FreshetError('usage', `${path}, line ${index + 1}: ${messageOf(error)}`);
      }
      return [seed];
    });
  if (seeds.length === 0) throw new FreshetError('usage', `${path} holds no URLs.`);
  return seeds;
}

/** A file with one query a line, or a query itself. */
export function readQueries(typed: string): string[] {
  if (!existsSync(typed) && !/^\.{0,2}\/|\.(txt|csv)$/.test(typed)) return [typed];
  const queries = readText(typed)
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  if (queries.length === 0) throw new FreshetError('usage', `${typed} holds no queries.`);
  return queries;
}

/** JSON is YAML too. A setting may be spelt as its flag is: `max-pages` or `maxPages`. */
export async function readConfigFile(path: string): Promise<SettingsInput> {
  const { parse } = await import('yaml');
  const text = readText(path);
  let settings: unknown;
  try {
    settings = parse(text, { logLevel: 'error' }) ?? {};
  } catch (error) {
    throw new FreshetError('usage', `${path} is not valid YAML or JSON: ${messageOf(error).replace(/:$/, '')}.`);
  }
  if (typeof settings !== 'object' || Array.isArray(settings)) {
    throw new FreshetError('usage', `${path} must hold names with values, such as "delay: 1s".`);
  }
  const named = inCamelCase(settings as object);
  if (Array.isArray(named.rules))
    named.rules = named.rules.map((rule) => (typeof rule === 'object' && rule !== null ? inCamelCase(rule) : rule));
  return checkSettings(named, (name) => `"${name}" in ${path}`);
}

function inCamelCase(fields: object): Record<string, unknown> {
  const camel = (name: string): string => name.replace(/[-_]([a-z])/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [camel(name), value]));
}

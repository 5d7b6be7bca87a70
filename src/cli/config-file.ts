import { isMap, isNode, isSeq, LineCounter, parseDocument } from 'yaml';
import { checkSettings, type Label } from '../model/check-settings.js';
import { checkWatches } from '../model/check-watch.js';
import { FreshetError, messageOf } from '../model/errors.js';
import type { SettingsInput } from '../model/settings.js';
import type { WatchInput } from '../model/watch.js';
import { readText } from '../settings/text-file.js';
import { numberOrText } from './arguments.js';
import { slipBehind, slipInList } from './config-slips.js';

export interface Config {
  readonly settings: SettingsInput;
  readonly seeds: readonly string[];
  /** The file's other settings are their defaults. */
  readonly watches?: readonly WatchInput[] | undefined;
}

/** These settings are numbers, even when the file quotes them. */
const NUMERIC = /^(maxPages|maxDepth|concurrency|recomputeEvery|keepVersions|minRelevance|minChange)$/;

const camelCase = (name: string): string => name.replace(/[-_]([a-z])/g, (_, letter) => letter.toUpperCase());

/** JSON is YAML too. A setting may be spelt as its flag is: `max-pages` or `maxPages`. */
export function readConfigFile(path: string): Config {
  // Editors allow `//` comments in JSON.
  const text = readText(path)
    .replace(/\r\n?/g, '\n')
    .replace(/^([ \t]*)\/\/ /gm, '$1# ');
  const refusal = (slip: string): FreshetError => new FreshetError('usage', `${path}, ${slip}.`);
  const inList = slipInList(text);
  if (inList) throw refusal(inList);
  try {
    return parseConfig(path, text);
  } catch (error) {
    const slip = slipBehind(error, text, (repaired) => parseConfig(path, repaired));
    throw slip ? refusal(slip) : error;
  }
}

function parseConfig(path: string, text: string): Config {
  const lineCounter = new LineCounter();
  // A pretty error quotes the file, which could reveal a password.
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const at = (offset = 0): string => `${path}, line ${lineCounter.linePos(offset).line}`;
  const [error] = document.errors;
  if (error) throw new FreshetError('usage', `${at(error.pos[0])} is not valid YAML or JSON: ${messageOf(error)}.`);
  let fields: unknown;
  try {
    fields = document.toJS() ?? {};
  } catch (cause) {
    throw new FreshetError(
      'usage',
      `${path} is not valid YAML: ${messageOf(cause)}; quote a value that starts with *.`,
    );
  }
  if (typeof fields !== 'object' || Array.isArray(fields))
    throw new FreshetError('usage', `${path} must hold names with values, such as "delay: 1s".`);

  const label: Label = (name, rule) => {
    const pairs = isMap(document.contents) ? document.contents.items : [];
    const { key, value } = pairs.find((pair) => camelCase(String(pair.key)) === name) ?? {};
    const node = rule !== undefined && isSeq(value) ? value.items[rule] : key;
    return `${at(isNode(node) ? node.range?.[0] : 0)}: "${key ?? name}"`;
  };
  const { seeds: given, watches: listed, ...named } = inCamelCase(fields as object);
  const seeds = [given ?? []].flat();
  if (!seeds.every((seed) => typeof seed === 'string'))
    throw new FreshetError('usage', `${label('seeds')} must be a URL, or a list of them.`);
  const watches = listed === undefined ? undefined : checkWatches(listed, (index) => label('watches', index));
  return { settings: checkSettings(named, label), seeds, watches };
}

function inCamelCase(fields: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [camelCase(name), settingOf(camelCase(name), value)]),
  );
}

function settingOf(name: string, value: unknown): unknown {
  if ((name === 'rules' || name === 'watches') && Array.isArray(value))
    return value.map((item) => (typeof item === 'object' && item !== null ? inCamelCase(item) : item));
  // YAML reads a name such as 2024 as a number.
  if (name === 'name' && typeof value === 'number') return String(value);
  return NUMERIC.test(name) && typeof value === 'string' ? numberOrText(value) : value;
}

import type { SnapshotElement } from '../../model/snapshot.js';
import { Allowance, checkedDepth, type DocumentBody, element } from './elements.js';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** A double holds this many digits. */
const EXACT_DIGITS = 15;
/** Opens a string that stands for a longer number. Unicode keeps this code point out of any text. */
const LONG_NUMBER = '\uFDD0';
/** Without them, such a string would read as another value. */
const NEEDS_QUOTES = /^(|true|false|null|-?\d+(\.\d+)?(e[+-]\d+)?|\[\]|\{\})$|^[\s"]|\s$/;
/** The fields that may name the members of an array, best first. */
const IDENTIFIERS = ['id', '_id', '@id', 'uuid', 'sku', 'slug', 'key', 'code', 'name'];
const LONGEST_IDENTIFIER = 60;

type Fields = Record<string, unknown>;

/** One line for each value, after its path. Keys are sorted, since their order means nothing. Undefined if it is no JSON. */
export function readJson(text: string, hasLines: boolean): DocumentBody | undefined {
  let root: unknown;
  try {
    root = hasLines
      ? text
          .split('\n')
          .filter((line) => line.trim() !== '')
          .map(parse)
      : parse(text);
  } catch {
    return undefined;
  }
  const [lines, allowance] = [[] as SnapshotElement[], new Allowance()];
  const write = (value: unknown, path: string, depth: number): void => {
    checkedDepth(depth);
    const members = membersOf(value, path);
    for (const [inner, member] of members) write(member, inner, depth + 1);
    if (members.length > 0) return;
    const line = path === '' ? written(value) : `${path}: ${written(value)}`;
    allowance.spend(line.length);
    lines.push(element('li', [line], { 'data-path': path }));
  };
  write(root, '', 0);
  return { children: [element('ul', lines)] };
}

function parse(text: string): unknown {
  const isLong = (token: string): boolean =>
    token[0] !== '"' && token.length > EXACT_DIGITS && String(Number(token)) !== token;
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isLong(token) ? `"${LONG_NUMBER}${token}"` : token)));
}

function written(value: unknown): string {
  if (typeof value !== 'string') return JSON.stringify(value);
  if (value.startsWith(LONG_NUMBER)) return value.slice(1);
  return NEEDS_QUOTES.test(value) ? `"${value}"` : value;
}

function membersOf(value: unknown, path: string): [path: string, value: unknown][] {
  if (Array.isArray(value)) {
    const names = namesOf(value);
    return value.map((member, index) => [`${path}[${names?.[index] ?? index}]`, member]);
  }
  if (typeof value !== 'object' || value === null) return [];
  const step = (key: string): string =>
    /^[\p{L}\p{N}_@$-]+$/u.test(key) ? `${path && '.'}${key}` : `[${JSON.stringify(key)}]`;
  return Object.keys(value)
    .sort()
    .map((key) => [path + step(key), (value as Fields)[key]]);
}

/** Members that identify themselves keep their paths when another is put before them. */
function namesOf(members: readonly unknown[]): string[] | undefined {
  for (const field of IDENTIFIERS) {
    const values = members.map((member) => (member as Fields | null)?.[field]);
    const isName = (value: unknown): boolean =>
      typeof value === 'number' || (typeof value === 'string' && value.length <= LONGEST_IDENTIFIER);
    if (values.every(isName) && new Set(values.map(String)).size === members.length)
      return values.map((value) => `${field}=${String(value).replace(LONG_NUMBER, '')}`);
  }
  return undefined;
}

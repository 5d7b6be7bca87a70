import { jsonLine, oneLine } from '../../model/printable.js';
import { type DiffRecord, readDiff } from '../../queries/queries.js';
import type { CommonFlags } from '../arguments.js';
import { paint, print } from '../output.js';
import { sizeText } from '../text/change-text.js';
import { hunkText } from '../text/diff-text.js';
import { itemsText } from '../text/items-text.js';
import { localTime } from '../text/words.js';

export function run(url: string, { storage, json, from, to }: CommonFlags & { from?: number; to?: number }): void {
  const diff = readDiff(storage, url, { from, to });
  print(json ? jsonLine(diff) : diffText(diff));
}

function diffText(diff: DiffRecord): string {
  const { url, from, to, hunks } = diff;
  const label = ({ version, at }: DiffRecord['from']): string => `version ${version}${at ? ` (${localTime(at)})` : ''}`;
  if (from.version === to.version) return `${url} has nothing to compare with ${label(to)}.`;
  const body = hunks.flatMap((hunk) => [
    '',
    ...(hunk.section ? [paint('cyan', `@ ${oneLine(hunk.section)}`)] : []),
    hunkText(hunk, { context: 160, edit: Infinity }),
  ]);
  const items = itemsText(diff).flatMap((paragraph) => ['', paragraph]);
  const head = [paint('bold', url), `${label(from)} → ${label(to)}: ${sizeText(diff)}`];
  if (items.length > 0) head.push(diff.headline, ...items, '', paint('cyan', 'Word by word'));
  return [...head, ...body].join('\n');
}

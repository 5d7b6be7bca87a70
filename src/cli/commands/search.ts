import { FreshetError } from '../../model/errors.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import { readSearch } from '../../queries/queries.js';
import type { SearchResult } from '../../queries/search.js';
import type { WatchFlags } from '../arguments.js';
import { paint, print, printEach } from '../output.js';

export async function run(
  words: readonly string[],
  { storage, json, limit, watch }: WatchFlags & { limit: number },
): Promise<void> {
  // Commander lets unknown flags through here, so that "-plan" is a word.
  const flags = process.argv.slice(0, [...process.argv, '--'].indexOf('--'));
  const mistyped = words.find((word) => /^--\w\S*$/.test(word) && flags.includes(word));
  if (mistyped)
    throw new FreshetError('usage', `Unknown option '${mistyped}'; to search for it, put "--" before the words.`);
  const count = await printEach(await readSearch(storage, words.join(' '), limit, watch), json ? jsonLine : resultText);
  if (count === 0 && !json) print('No stored page has those words.');
}

function resultText({ url, title, snippet, marks }: SearchResult): string {
  const pieces = marks.map(
    ([start, end], index) =>
      snippet.slice(marks[index - 1]?.[1] ?? 0, start) + paint('yellow', snippet.slice(start, end)),
  );
  return [
    paint('bold', oneLine(title || url)),
    `  ${paint('cyan', url)}`,
    `  ${pieces.join('')}${snippet.slice(marks.at(-1)?.[1] ?? 0)}`,
    '',
  ].join('\n');
}

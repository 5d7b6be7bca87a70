import { jsonLine } from '../../model/printable.js';
import { checkedConditions } from '../../queries/conditions.js';
import { readChanges, readEntries } from '../../queries/queries.js';
import type { WatchFlags } from '../arguments.js';
import { print, printEach } from '../output.js';
import { entryText } from '../text/change-text.js';
import { localTime } from '../text/words.js';

export async function run({
  storage,
  json,
  since,
  watch,
  when = [],
}: WatchFlags & { since?: number; when?: string[] }): Promise<void> {
  const query = [storage, since ?? 0, watch, checkedConditions(when, '--when')] as const;
  if (json) return void (await printEach(readChanges(...query), jsonLine));
  const count = await printEach(readEntries(...query), (entry) => entryText(entry, localTime(entry.first.at)));
  if (count > 0) return;
  print(
    when.length > 0
      ? 'No change meets that.'
      : `No changes${since === undefined ? ' have been seen yet' : ' in that time'}.`,
  );
}

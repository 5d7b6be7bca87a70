import { jsonLine } from '../../model/printable.js';
import { entriesOf } from '../../queries/changes.js';
import { checkedConditions } from '../../queries/conditions.js';
import { readChanges } from '../../queries/queries.js';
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
  const changes = readChanges(storage, since ?? 0, watch, checkedConditions(when, '--when'));
  if (json) return void (await printEach(changes, jsonLine));
  const count = await printEach(entriesOf([...changes]), (entry) => entryText(entry, localTime(entry.first.at)));
  if (count > 0) return;
  print(
    when.length > 0
      ? 'No change meets that.'
      : `No changes${since === undefined ? ' have been seen yet' : ' in that time'}.`,
  );
}

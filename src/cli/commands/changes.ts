import { jsonLine } from '../../model/printable.js';
import { type ChangeRecord, readChanges } from '../../queries/queries.js';
import type { WatchFlags } from '../arguments.js';
import { print, printEach } from '../output.js';
import { changeText } from '../text/change-text.js';
import { localTime } from '../text/words.js';

export async function run({ storage, json, since, watch }: WatchFlags & { since?: number }): Promise<void> {
  const asText = (change: ChangeRecord): string => changeText(change, localTime(change.at));
  const count = await printEach(readChanges(storage, since ?? 0, watch), json ? jsonLine : asText);
  if (count === 0 && !json) print(`No changes${since === undefined ? ' have been seen yet' : ' in that time'}.`);
}

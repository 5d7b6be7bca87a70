import { testAlert } from '../../engine/test-alert.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import type { WatchFlags } from '../arguments.js';
import { print } from '../output.js';
import { settingsFrom } from '../settings.js';
import { table } from '../text/words.js';

export async function run({ storage, json, watch, ...receivers }: WatchFlags): Promise<void> {
  const { settings } = await settingsFrom(receivers, undefined);
  const tests = await testAlert({ ...settings, storage, watch });
  const rows = tests.map(({ ok, receiver, watches, answer }) =>
    [ok ? 'ok' : 'failed', receiver, watches.join(', '), answer].map(oneLine),
  );
  print((json ? tests.map(jsonLine) : table(rows)).join('\n'));
  if (tests.some(({ ok }) => !ok)) process.exitCode = 1;
}

import type { Check } from '../../engine/doctor/check.js';
import { type DoctorOptions, doctor } from '../../engine/doctor/doctor.js';
import { checkSettings } from '../../model/check-settings.js';
import { counted } from '../../model/counted.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import { VERSION } from '../../model/product.js';
import { type CommonFlags, flagOf } from '../arguments.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { paint, print } from '../output.js';
import { commandLine } from '../text/words.js';

const COLOURS = { ok: 'green', warning: 'yellow', fault: 'red', skipped: 'dim' } as const;
const COLUMN = 10;
const WATCHES_SHOWN = 3;

export async function run({
  json,
  ...options
}: CommonFlags & Omit<DoctorOptions, 'signal' | 'onStuck'>): Promise<void> {
  checkSettings({ proxy: options.proxy }, flagOf);
  const signal = interruptSignal();
  const checks: Check[] = [];
  let isStuck = false;
  const onStuck = (): void => {
    isStuck = true;
  };
  try {
    for await (const check of doctor({ ...options, signal, onStuck })) {
      if (!json && checks.length === 0)
        print(`freshet ${VERSION}, Node ${process.versions.node}, ${process.platform}\n`);
      checks.push(check);
      print(json ? jsonLine(check) : checkText(check));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    // Playwright kills any browser that has not closed.
    process.exit(INTERRUPTED);
  }
  if (checks.some(({ state }) => state === 'fault')) process.exitCode = 1;
  if (!json) print(summaryText(checks, options));
  if (isStuck) process.stdout.write('', () => process.exit());
}

function summaryText(checks: readonly Check[], { storage, watch }: Pick<DoctorOptions, 'storage' | 'watch'>): string {
  const count = (wanted: Check['state']): string =>
    counted(checks.filter(({ state }) => state === wanted).length, wanted);
  const counts = `\n${count('fault')}, ${count('warning')}.`;
  if (!checks.some(({ check, state }) => check === 'receiver' && state !== 'skipped')) return counts;
  const testAlert = commandLine(['test-alert', ...(watch ? ['--watch', watch] : [])], storage);
  return `${counts}\nNo message was sent. To send a sample: ${testAlert}`;
}

function checkText({ check, state, message, advice, watches }: Check): string {
  const more = watches.length > WATCHES_SHOWN ? ` and ${watches.length - WATCHES_SHOWN} more` : '';
  const whose = watches.length > 0 ? `[${watches.slice(0, WATCHES_SHOWN).join(', ')}${more}] ` : '';
  const line = paint(COLOURS[state], state.padEnd(COLUMN)) + check.padEnd(COLUMN) + oneLine(whose + message);
  return advice ? `${line}\n${' '.repeat(2 * COLUMN)}↳ ${oneLine(advice)}` : line;
}

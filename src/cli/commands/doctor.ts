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

export async function run({ json, ...options }: CommonFlags & Omit<DoctorOptions, 'signal'>): Promise<void> {
  const { storage, watch, proxy } = options;
  checkSettings({ proxy }, flagOf);
  const signal = interruptSignal();
  const checks: Check[] = [];
  try {
    for await (const check of doctor({ ...options, signal })) {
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
  const count = (state: Check['state']): number => checks.filter((one) => one.state === state).length;
  if (count('fault') > 0) process.exitCode = 1;
  if (json) return;
  print(`\n${counted(count('fault'), 'fault')}, ${counted(count('warning'), 'warning')}.`);
  if (checks.some(({ check, state }) => check === 'receiver' && state !== 'skipped'))
    print(
      `No message was sent. To send a sample: ${commandLine(['test-alert', ...(watch ? ['--watch', watch] : [])], storage)}`,
    );
}

function checkText({ check, state, message, advice, watches }: Check): string {
  const more = watches.length > WATCHES_SHOWN ? ` and ${watches.length - WATCHES_SHOWN} more` : '';
  const whose = watches.length > 0 ? `[${watches.slice(0, WATCHES_SHOWN).join(', ')}${more}] ` : '';
  const line = paint(COLOURS[state], state.padEnd(COLUMN)) + check.padEnd(COLUMN) + oneLine(whose + message);
  return advice ? `${line}\n${' '.repeat(2 * COLUMN)}↳ ${oneLine(advice)}` : line;
}

import { type WorkOptions, work } from '../../engine/work.js';
import { counted } from '../../model/counted.js';
import { jsonLine } from '../../model/printable.js';
import type { CommonFlags } from '../arguments.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { log, print } from '../output.js';

type WorkerFlags = CommonFlags & Pick<WorkOptions, 'redis' | 'concurrency' | 'browser'>;

export async function run({ json, redis, concurrency, browser }: WorkerFlags): Promise<void> {
  await work({
    redis,
    concurrency,
    browser,
    signal: interruptSignal(),
    notice: log,
    onReady({ name, version, tabs }) {
      log(`The worker ${name} is ready, with ${counted(tabs, 'tab')}. Ctrl-C stops.`);
      if (json) print(jsonLine({ type: 'worker', name, version, tabs }));
    },
  });
  // Playwright kills any browser that has not closed.
  process.exit(INTERRUPTED);
}

import { type WorkOptions, work } from '../../engine/work.js';
import { counted } from '../../model/counted.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import type { CommonFlags } from '../flags.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { print } from '../output.js';

type WorkerFlags = CommonFlags & Pick<WorkOptions, 'redis' | 'concurrency' | 'browser'>;

export async function workerCommand({ json, redis, concurrency, browser }: WorkerFlags): Promise<void> {
  const notice = (message: string): void => void process.stderr.write(`${oneLine(message)}\n`);
  await work({
    redis,
    concurrency,
    browser,
    signal: interruptSignal(),
    notice,
    onReady({ name, version, tabs }) {
      notice(`The worker ${name} is ready, with ${counted(tabs, 'tab')}. Ctrl-C stops.`);
      if (json) print(jsonLine({ type: 'worker', name, version, tabs }));
    },
  });
  // Playwright kills any browser that has not closed.
  process.exit(INTERRUPTED);
}

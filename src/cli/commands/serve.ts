import { once } from 'node:events';
import { hasCrawl } from '../../engine/queries.js';
import type { CommonFlags } from '../flags.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { Reporter } from '../reporter.js';
import { type ServeFlags, whileServing } from '../serving.js';

export async function serveCommand({
  json = false,
  ...flags
}: CommonFlags & ServeFlags & { browser?: string }): Promise<void> {
  // A storage that cannot be opened is refused at once.
  hasCrawl(flags.storage);
  const interrupted = once(interruptSignal(), 'abort');
  const reporter = new Reporter(json);
  await whileServing({ ...flags, serve: true, onEvent: reporter.onEvent }, () => interrupted);
  reporter.end();
  process.exitCode = INTERRUPTED;
}

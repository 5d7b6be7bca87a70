import { once } from 'node:events';
import { hasCrawl } from '../../queries/queries.js';
import type { CommonFlags } from '../arguments.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { Reporter } from '../reporter.js';
import { type ServeFlags, whileServing } from '../serving.js';

export async function run({
  json = false,
  ...flags
}: CommonFlags & ServeFlags & { browser?: string; redis?: string }): Promise<void> {
  // A storage or a Redis that cannot be used is refused at once.
  hasCrawl(flags.storage);
  if (flags.redis !== undefined) await (await import('../../engine/run/remote.js')).reachRedis(flags.redis);
  const interrupted = once(interruptSignal(), 'abort');
  const reporter = new Reporter(json);
  await whileServing({ ...flags, serve: true, resumes: true, onEvent: reporter.onEvent }, () => interrupted);
  reporter.end();
  process.exitCode = INTERRUPTED;
}

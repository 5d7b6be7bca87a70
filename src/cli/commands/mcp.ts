import { once } from 'node:events';
import { serveMcp } from '../../mcp/server.js';
import type { CommonFlags } from '../flags.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';

export async function mcpCommand({ storage }: CommonFlags): Promise<void> {
  const signal = interruptSignal();
  if (process.stdin.isTTY) process.stderr.write('This is an MCP server, for a client to start. Ctrl-C stops it.\n');
  const close = await serveMcp(storage);
  await Promise.race([once(signal, 'abort'), once(process.stdin, 'end')]);
  await close();
  if (signal.aborted) process.exitCode = INTERRUPTED;
}

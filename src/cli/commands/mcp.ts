import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { serveMcp } from '../../mcp/server.js';
import type { CommonFlags } from '../arguments.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { log } from '../output.js';

export async function run({ storage }: CommonFlags): Promise<void> {
  const signal = interruptSignal();
  if (process.stdin.isTTY) log('This is an MCP server, for a client to start. Ctrl-C stops it.');
  const close = await serveMcp(storage, new StdioServerTransport());
  await Promise.race([once(signal, 'abort'), once(process.stdin, 'end')]);
  await close();
  if (signal.aborted) process.exitCode = INTERRUPTED;
}

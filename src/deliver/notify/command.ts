import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { LIMITS } from '../../model/limits.js';
import type { Message } from '../../model/messages.js';
import { jsonLine } from '../../model/printable.js';
import { type Receiver, Refusal } from './receiver.js';

const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** Runs a shell command with the message on its standard input. Nothing from a page enters the command line. */
export function command(line: string): Receiver {
  const timeout = LIMITS.commandMilliseconds;
  const send = async (message: Message, signal: AbortSignal): Promise<string> => {
    // Its own process group lets us kill a whole pipeline. It prints to standard error, to keep freshet's JSON clean.
    const { fd } = process.stderr;
    const child = spawn(line, { shell: true, detached: HAS_PROCESS_GROUPS, stdio: ['pipe', fd, fd] });
    // A command need not read its input.
    child.stdin?.on('error', () => {}).end(`${jsonLine(message)}\n`);
    const [status, cause] = await once(child, 'exit', { signal }).catch((error) => {
      if (!signal.aborted || !child.pid) throw error;
      kill(child.pid);
      throw new Refusal(`it ran past the limit of ${timeout / 1000} s`, 'unclear');
    });
    if (status !== 0) throw new Refusal(`it ended with ${cause ?? `status ${status}`}`, 'unclear');
    return 'it ended with status 0';
  };
  return { kind: 'command', address: line, name: 'The --on-change command', timeout, send };
}

function kill(pid: number): void {
  try {
    process.kill(HAS_PROCESS_GROUPS ? -pid : pid, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}

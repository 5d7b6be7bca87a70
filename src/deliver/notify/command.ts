import { spawn } from 'node:child_process';
import { LIMITS } from '../../model/limits.js';
import type { Message } from '../../model/messages.js';
import { printable } from '../../model/printable.js';
import type { Receiver } from './receiver.js';

/** Runs a shell command with the message on its standard input. Nothing from a page enters the command line. */
export function command(line: string): Receiver {
  const send = (message: Message, signal: AbortSignal): Promise<void> =>
    new Promise((resolve, reject) => {
      // In a group of its own, so that a whole pipeline can be ended. Standard output is kept for freshet's JSON.
      const hasGroups = process.platform !== 'win32';
      const child = spawn(line, {
        shell: true,
        detached: hasGroups,
        stdio: ['pipe', process.stderr.fd, process.stderr.fd],
      });
      const end = (error?: Error): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', stop);
        if (error) reject(error);
        else resolve();
      };
      const stop = (): void => {
        try {
          if (child.pid) process.kill(hasGroups ? -child.pid : child.pid, 'SIGKILL');
        } catch {
          // It has just ended by itself.
        }
        end(new Error(`it ran past the limit of ${LIMITS.commandMilliseconds / 1000} s`));
      };
      const timer = setTimeout(stop, LIMITS.commandMilliseconds);
      signal.addEventListener('abort', stop);
      child.on('error', end);
      child.on('exit', (status, cause) =>
        end(status === 0 ? undefined : new Error(`it ended with ${cause ?? `status ${status}`}`)),
      );
      // A command need not read its input.
      child.stdin?.on('error', () => {}).end(`${printable(JSON.stringify(message))}\n`);
    });
  return { kind: 'command', address: line, name: 'The --on-change command', send };
}

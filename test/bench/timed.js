import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Runs a Node program that prints JSON Lines, from its start to its exit. `times` has the second at which each line came. */
export async function timed(words, onLine = () => {}) {
  const startedAt = performance.now();
  const child = spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'inherit'] });
  const elapsed = () => (performance.now() - startedAt) / 1000;
  const [lines, times] = [[], []];
  createInterface(child.stdout).on('line', (line) => {
    lines.push(line.startsWith('{') ? JSON.parse(line) : line);
    times.push(elapsed());
    onLine(lines.at(-1), child);
  });
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`${words.join(' ')} ended with status ${status}`);
  return { seconds: elapsed(), lines, times };
}

/** Starts a Node program that prints a line when it is ready. */
export async function started(words) {
  const child = spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  await Promise.race([once(child.stdout, 'data'), closed]);
  if (child.exitCode !== null) throw new Error(`${words.join(' ')} ended with status ${child.exitCode}`);
  return { stop: () => child.kill() && closed };
}

import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the built command line. */
export function start(words, { env = {}, under = [], main = MAIN, ...options } = {}) {
  const [program, ...rest] = [...under, process.execPath, main, ...words];
  const child = spawn(program, rest, { env: { ...process.env, npm_command: '', ...env }, ...options });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const lines = () =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return { child, output, lines, ended: once(child, 'close').then(([status]) => ({ ...output, status, lines })) };
}

export const freshet = (words, options) => start(words, options).ended;

/** Never in CI, where such a test must fail. */
export function lacks(program) {
  if (process.env.CI || spawnSync('sh', ['-c', `command -v ${program}`]).status === 0) return false;
  process.stderr.write(`SKIPPED: the tests that need ${program}, which is not installed.\n`);
  return true;
}

function processes() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,comm='], { encoding: 'utf8' }).trim().split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

/** Children first. */
export function descendantsOf(pid) {
  const all = processes();
  const found = [pid];
  for (const parent of found) found.push(...all.filter((row) => row.parent === parent).map((row) => row.pid));
  return found.slice(1);
}

export const stillRunning = (pids) => processes().filter(({ pid }) => pids.includes(pid));

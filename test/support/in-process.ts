import { vi } from 'vitest';
import { runProgram } from '../../src/cli/program.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
let latest = Promise.resolve();

/**
 * Like `freshet` in cli.ts, but in this process, which saves loading the engine and starting a browser.
 * Commands run one at a time, since they share the process's arguments, folder and output.
 */
export function freshetHere(words, options = {}) {
  latest = latest.catch(() => {}).then(() => run(words, options));
  return latest;
}

async function run(words, { cwd = process.cwd(), env = {} }) {
  const before = { cwd: process.cwd(), argv: process.argv, listeners: SIGNALS.map((name) => process.listeners(name)) };
  const output = { stdout: '', stderr: '' };
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      output[name] += Buffer.from(text).toString();
      return true;
    }),
  );
  for (const [name, value] of Object.entries({ npm_command: '', ...env })) vi.stubEnv(name, value);
  process.chdir(cwd);
  process.argv = [process.execPath, 'freshet', ...words];
  try {
    await runProgram();
    const lines = () =>
      output.stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    return { ...output, status: process.exitCode ?? 0, lines };
  } finally {
    for (const spy of spies) spy.mockRestore();
    vi.unstubAllEnvs();
    process.chdir(before.cwd);
    Object.assign(process, { argv: before.argv, exitCode: undefined });
    for (const [index, name] of SIGNALS.entries())
      for (const listener of process.listeners(name))
        if (!before.listeners[index].includes(listener)) process.off(name, listener);
  }
}

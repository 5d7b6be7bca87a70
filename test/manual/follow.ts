import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { MAIN } from '../support/cli.js';
import { Shell } from './shell.js';
import { isAsShown } from './transcript.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The manual's ports: the practice site's, the dashboard's and Redis's. */
const PORTS = ['8040', '7337', '6380'];

/** Below the range from which the system deals out ports, so that no other test is given it meanwhile. */
async function freePort() {
  const port = randomInt(10_000, 32_000);
  const server = createServer().listen(port, '127.0.0.1');
  if (!(await once(server, 'listening').catch(() => false))) return freePort();
  await once(server.close(), 'close');
  return String(port);
}

/** Gives a folder this checkout as npm would link it, or else the packages that test/manual/installs.js installed. */
function install(folder) {
  const modules = join(folder, 'node_modules');
  if (process.env.MANUAL_MODULES) return symlinkSync(process.env.MANUAL_MODULES, modules);
  mkdirSync(join(modules, '.bin'), { recursive: true });
  symlinkSync(ROOT, join(modules, 'freshet'));
  symlinkSync(MAIN, join(modules, '.bin/freshet'));
}

const swapped = (text, from, to) =>
  text.replace(new RegExp(`\\b(${from.join('|')})\\b`, 'g'), (port) => to[from.indexOf(port)]);

/**
 * Does a page's steps as its reader would, in a new folder. Returns each that goes otherwise than it shows.
 * `patience` is how long a command that keeps running may take to print what is shown.
 */
export async function follow(steps, { needsScreen = false, patience = 60_000 } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-manual-'));
  install(folder);
  const ports = await Promise.all(PORTS.map(freePort));
  // curl shows its progress only where its output is no terminal.
  writeFileSync(join(folder, '.curlrc'), 'silent\nshow-error\n');
  const env = { ...process.env, npm_command: '', TMPDIR: folder, CURL_HOME: folder };
  // The headless shell that most tests use has no window to show.
  if (needsScreen && env.FRESHET_BROWSER?.endsWith('headless-shell')) env.FRESHET_BROWSER = '';
  const shell = new Shell({ cwd: folder, env, under: needsScreen ? ['xvfb-run', '-a'] : [] });
  const run = (command) => shell.run(swapped(command, PORTS, ports));
  const faults = [];
  let job = null;

  const check = ({ line, command = job.command, shown }, printed, status = 0) => {
    const text = swapped(printed, ports, PORTS);
    if (status === 0 && isAsShown(text, shown)) return;
    const how = status === 0 ? 'printed' : `exited with ${status} and printed`;
    faults.push(`Line ${line}: ${command}\n--- ${how}:\n${text}--- but the page shows:\n${shown}`);
  };
  const checkJob = async (step) => {
    const unread = () => readFileSync(job.log, 'utf8').slice(job.read);
    const deadline = performance.now() + (step.stops ? 0 : patience);
    let printed = unread();
    while (!isAsShown(swapped(printed, ports, PORTS), step.shown) && performance.now() < deadline) {
      await sleep(50);
      printed = unread();
    }
    job.read += printed.length;
    check(step, printed);
  };
  const actions = {
    'not-run': () => {},
    file: ({ name, text }) => writeFileSync(join(folder, name), `${swapped(text, PORTS, ports)}\n`),
    async command(step) {
      const { printed, status } = await run(step.command);
      check(step, printed, status);
    },
    async job(step) {
      job = { command: step.command, log: join(folder, `job-${steps.indexOf(step)}.log`), read: 0 };
      writeFileSync(job.log, '');
      await run(`${step.command} >>'${job.log}' 2>&1 &`);
      await checkJob(step);
    },
    async continued(step) {
      if (step.stops) await run('kill -INT $!; wait $!');
      await checkJob(step);
    },
  };
  try {
    for (const step of steps) await actions[step.kind](step);
  } finally {
    await shell.close();
    rmSync(folder, { recursive: true, force: true });
  }
  return faults;
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real redis-server. `settings` gives its flags for a port. After `kill`, `start` brings it back on that port. */
export async function startRedis({ settings = (port) => ({ port }), host = '127.0.0.1', under = [] } = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'freshet-redis-'));
  let [port, child] = [];
  const start = async () => {
    const flags = Object.entries({ bind: host, dir, save: '', ...settings(port) });
    const [program, ...words] = [
      ...under,
      'redis-server',
      ...flags.flatMap(([name, value]) => [`--${name}`, String(value)]),
    ];
    child = spawn(program, words, { stdio: ['ignore', 'pipe', 'inherit'] });
    await once(child, 'spawn');
    const log = [];
    for await (const line of createInterface(child.stdout)) {
      if (/ready to accept/i.test(line)) return void child.stdout.resume();
      log.push(line);
    }
    throw new Error(`redis-server did not start:\n${log.join('\n')}`);
  };
  const kill = async () => {
    if (child.exitCode === null && child.signalCode === null)
      await Promise.all([once(child, 'exit'), child.kill('SIGKILL')]);
  };
  // Another process may take the port first.
  for (let tries = 1; ; tries++) {
    port = await freePort();
    const error = await start().catch((cause) => cause);
    if (!error) break;
    if (tries === 3 || !/in use/.test(error.message)) throw error;
  }
  const close = () => kill().then(() => rmSync(dir, { recursive: true, force: true }));
  return { port, url: `redis://${host}:${port}`, start, kill, close };
}

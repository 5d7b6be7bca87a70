// Loaded with --import, it has a process print its processor time in milliseconds as it exits.
import { existsSync, readFileSync } from 'node:fs';

/** Only Linux tells one thread's time. */
const THREAD_STAT = '/proc/thread-self/stat';
const TICK = 10;

function threadTime() {
  if (!existsSync(THREAD_STAT)) return undefined;
  const [user, system] = readFileSync(THREAD_STAT, 'utf8').split(') ').at(-1).split(' ').slice(11, 13).map(Number);
  return (user + system) * TICK;
}

process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  console.log(JSON.stringify({ allThreads: (user + system) / 1000, mainThread: threadTime() }));
});

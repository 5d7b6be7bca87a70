// A crawl through faults, with the coordinator, Redis and two workers each in a network namespace of its own.
// Needs Linux, root and iproute2. The namespaces have no way out, and are deleted at the end.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { startRedis } from '../support/redis.js';
import { damageIn, serveFaultSite } from './fault-site.js';
import { MAIN } from './timed.js';

const [PAGES, DELAY, OUTAGE, PASSWORD] = [600, 60, 14_000, 'a-password'];
const MACHINES = ['site', 'coordinator', 'redis', 'one', 'two'];
const prefix = process.argv[2] ?? `freshet-${process.pid}`;
const addressOf = (machine) => `10.77.0.${MACHINES.indexOf(machine) + 1}`;
const on = (machine) => ['ip', 'netns', 'exec', `${prefix}-${machine}`];
const ip = (machine, words) => execFileSync('ip', ['-n', `${prefix}-${machine}`, ...words.split(' ')]);

/** The site's machine is also the switch, whose address would otherwise follow its ports'. */
function wire() {
  for (const machine of MACHINES) {
    execFileSync('ip', ['netns', 'add', `${prefix}-${machine}`]);
    if (machine === 'site') ip('site', 'link add net address 02:00:00:00:00:01 type bridge');
    else {
      ip('site', `link add to-${machine} type veth peer name net netns ${prefix}-${machine}`);
      ip('site', `link set to-${machine} master net up`);
    }
    for (const words of [`address add ${addressOf(machine)}/24 dev net`, 'link set net up', 'link set lo up'])
      ip(machine, words);
  }
}

/** Packets are dropped in silence: neither end sees its connection close. */
async function cutOff(machine) {
  ip('site', `link set to-${machine} nomaster`);
  await sleep(OUTAGE);
  ip('site', `link set to-${machine} master net`);
}

/** After a cut, the kernel goes on sending what a closed connection still holds, for up to about two minutes. */
async function untilAllIsSent() {
  const isSending = (machine) =>
    execFileSync('ss', ['-N', `${prefix}-${machine}`, '-Htn', 'state', 'fin-wait-1', 'dst', addressOf('redis')])
      .length > 0;
  while (['coordinator', 'one', 'two'].some(isSending)) await sleep(500);
}

function freshet(machine, ...words) {
  const [program, ...rest] = [...on(machine), process.execPath, MAIN, ...words];
  const child = spawn(program, rest, { stdio: ['ignore', 'pipe', 'pipe'] });
  createInterface(child.stderr).on('line', (line) => console.error(`  ${machine}: ${line}`));
  return Object.assign(child, { ended: once(child, 'close') });
}

async function crawlThroughFaults(folder) {
  const site = await serveFaultSite(PAGES, addressOf('site'));
  const [clean, faulty] = [join(folder, 'clean'), join(folder, 'faulty')];
  await freshet('coordinator', 'crawl', site.seed, '--delay', '0ms', '--storage', clean).ended;
  site.visits.length = 0;

  let appendonly = 'no';
  const settings = (port) => ({ port, requirepass: PASSWORD, appendonly });
  const redis = await startRedis({ host: addressOf('redis'), under: on('redis'), settings });
  const flags = ['--redis', redis.url.replace('//', `//:${PASSWORD}@`)];
  const workerOn = (machine) => freshet(machine, 'worker', '--concurrency', '1', ...flags);
  const workers = { one: workerOn('one'), two: workerOn('two') };
  const reported = [];
  const crawl = () => {
    const child = freshet(
      'coordinator',
      'crawl',
      site.seed,
      '--delay',
      `${DELAY}ms`,
      '--json',
      '--storage',
      faulty,
      ...flags,
    );
    createInterface(child.stdout).on('line', (line) => line.includes('"new",') && reported.push(JSON.parse(line).url));
    return child;
  };
  let coordinator = crawl();
  const busy = () => MACHINES.find((machine) => addressOf(machine) === site.visits.at(-1).from);
  const restartRedis = () =>
    redis
      .kill()
      .then(() => sleep(2000))
      .then(redis.start);

  const faults = {
    async 'a worker is killed'(machine = busy()) {
      workers[machine].kill('SIGKILL');
      await sleep(OUTAGE);
      workers[machine] = workerOn(machine);
    },
    'a worker is cut off': () => cutOff(busy()),
    async 'a worker freezes'(worker = workers[busy()]) {
      worker.kill('SIGSTOP');
      await sleep(OUTAGE);
      worker.kill('SIGCONT');
    },
    'Redis is killed, and comes back empty'() {
      appendonly = 'yes';
      return restartRedis();
    },
    'Redis is killed, and comes back with its data': restartRedis,
    'Redis is cut off': () => cutOff('redis'),
    'the coordinator is cut off': () => cutOff('coordinator'),
    async 'the coordinator is killed'() {
      coordinator.kill('SIGKILL');
      await coordinator.ended;
      coordinator = crawl();
    },
  };
  for (const [name, strike] of Object.entries(faults)) {
    for (const wanted = reported.length + 25; reported.length < wanted; await sleep(20))
      assert.equal(coordinator.exitCode, null, `the crawl ended before ${name}`);
    console.error(`After ${reported.length} pages, ${name}.`);
    await strike();
  }
  const [status] = await coordinator.ended;
  await Promise.all(Object.values(workers).map((worker) => worker.kill() && worker.ended));
  await untilAllIsSent();
  // What a killed process leaves behind takes this long to expire.
  await sleep(21_000);
  const ask = [...on('redis'), 'redis-cli', '-h', addressOf('redis'), '-p', redis.port, 'KEYS', '*'];
  const env = { ...process.env, REDISCLI_AUTH: PASSWORD };
  const listKeys = () => execFileSync(ask[0], ask.slice(1), { env, encoding: 'utf8' }).split('\n').filter(Boolean);
  const lateKeys = listKeys();
  // Jobs that arrive when nobody is left wait for the next process, which must delete them.
  const next = workerOn('one');
  await once(next.stderr, 'data');
  next.kill();
  await next.ended;
  const keys = listKeys();
  for (const key of keys) console.error(`Left in Redis: ${key}`);
  await redis.close();
  site.close();

  const gaps = site.visits.slice(1).map(({ at }, index) => at - site.visits[index].at);
  const damage = {
    'exit status': status,
    'keys left in Redis': keys.length,
    ...(await damageIn(faulty, clean, PAGES, reported)),
  };
  console.table({
    ...damage,
    'keys that waited for the next process': lateKeys.length,
    'requests for pages': site.visits.length,
    'least gap between two, ms': Math.round(Math.min(...gaps)),
    'gaps below the delay': gaps.filter((gap) => gap < DELAY).length,
  });
  assert.deepEqual(Object.values(damage).filter(Boolean), []);
}

if (process.argv[2]) {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
  await crawlThroughFaults(folder);
  rmSync(folder, { recursive: true });
} else {
  // Ctrl-C ends the run inside, and this process must outlive it to tidy up.
  process.on('SIGINT', () => {});
  try {
    wire();
    const [program, ...words] = [...on('site'), process.execPath, process.argv[1], prefix];
    process.exitCode = spawnSync(program, words, { stdio: 'inherit' }).status ?? 1;
  } finally {
    for (const name of MACHINES.map((machine) => `${prefix}-${machine}`)) {
      const { stdout } = spawnSync('ip', ['netns', 'pids', name], { encoding: 'utf8' });
      for (const pid of stdout?.match(/\d+/g) ?? []) spawnSync('kill', ['-9', pid]);
      spawnSync('ip', ['netns', 'delete', name]);
    }
  }
}

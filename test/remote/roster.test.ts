import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { addJobs, heartbeat, listWorkers, queueOf, removeMember } from '../../src/remote/roster.js';
import { lacks } from '../support/cli.js';
import { startRedis } from '../support/redis.js';

const member = (id, role) => ({ id, role, name: id, version: '1', tabs: 1 });

test.skipIf(lacks('redis-server'))('a job that comes after its worker was removed is not left in Redis', async () => {
  const server = await startRedis();
  const redis = new Redis(server.url);
  const [gone, alive, other] = [member('gone', 'worker'), member('alive', 'worker'), member('other', 'coordinator')];
  const queues = new Map([gone, alive].map((worker) => [worker, queueOf(redis, worker.id)]));
  onTestFinished(async () => {
    await Promise.all([...queues.values()].map((queue) => queue.close()));
    redis.disconnect();
    await server.close();
  });
  for (const worker of queues.keys()) await heartbeat(redis, worker, 'first');
  await removeMember(redis, gone);
  for (const [worker, queue] of queues) await addJobs(redis, worker, queue, [{ coordinator: other.id }]);
  expect(await redis.keys('*:gone:*')).not.toEqual([]);

  await heartbeat(redis, other, 'first');
  expect(await redis.keys('*:gone:*')).toEqual([]);
  expect(await listWorkers(redis)).toEqual([alive]);
  expect(await queues.get(alive).getWaitingCount()).toBe(1);
});

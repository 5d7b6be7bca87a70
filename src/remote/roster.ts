import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { messageOf } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { KEY_PREFIX, type LoadJob, type Member } from './protocol.js';

// Each role has a sorted set of its members, scored by the time at which they expire. Only Redis's clock is read.
// The workers' set itself never expires, since an expired entry is the only record of a killed worker's queue.

const membersKey = (role: Member['role']): string => `${KEY_PREFIX}:${role}s`;

const NOW = `local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

const READ = `${NOW}
return redis.call('ZRANGEBYSCORE', KEYS[1], '(' .. now, '+inf')`;

const HEARTBEAT = `${NOW}
if ARGV[3] == 'again' and tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1]) or 0) <= now then return nil end
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
if ARGV[4] == 'coordinator' then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
local expired = function(key) return redis.call('ZRANGEBYSCORE', key, '-inf', now) end
return {redis.call('ZRANGEBYSCORE', KEYS[2], '(' .. now, '+inf'), expired(KEYS[1]), expired(KEYS[2])}`;

const parse = (members: unknown): Member[] => (members as string[]).map((member) => JSON.parse(member) as Member);

/** Adds or renews a member, and removes those that have expired. Returns the members of the other role. */
export async function heartbeat(redis: Redis, member: Member, time: 'first' | 'again'): Promise<Member[]> {
  const keys = [membersKey(member.role), membersKey(member.role === 'worker' ? 'coordinator' : 'worker')];
  const reply = await redis.eval(
    HEARTBEAT,
    2,
    ...keys,
    JSON.stringify(member),
    LIMITS.silenceMilliseconds,
    time,
    member.role,
  );
  if (!reply) throw new Error('it no longer lists this process');
  const [others = [], ...expired] = (reply as unknown[]).map(parse);
  await Promise.all(expired.flat().map((gone) => removeMember(redis, gone)));
  return others;
}

export async function listWorkers(redis: Redis): Promise<Member[]> {
  return parse(await redis.eval(READ, 1, membersKey('worker')));
}

/** Deletes all that Redis holds for a member. Its entry goes last, so that another member can finish an interrupted removal. */
export async function removeMember(redis: Redis, member: Member): Promise<void> {
  if (member.role === 'worker') await deleteQueue(queueOf(redis, member.id));
  await Promise.all([redis.del(inboxKey(member.id)), redis.zrem(membersKey(member.role), JSON.stringify(member))]);
}

/**
 * Jobs can arrive after their worker was removed, as when a cut connection comes back, and then make its queue again.
 * So a worker that is no longer listed is listed as expired, and the next heartbeat of any member removes it once more.
 */
export function addJobs(
  redis: Redis,
  worker: Member,
  queue: Queue<LoadJob>,
  jobs: readonly LoadJob[],
): Promise<unknown[]> {
  const listing = redis.zadd(membersKey('worker'), 'NX', 0, JSON.stringify(worker));
  return Promise.all([queue.addBulk(jobs.map((data) => ({ name: 'load', data }))), listing]).then(([added]) => added);
}

async function deleteQueue(queue: Queue<LoadJob>): Promise<void> {
  try {
    await queue.obliterate({ force: true });
  } catch (error) {
    // Another member has just deleted the queue.
    if (!/non-paused/.test(messageOf(error))) throw error;
  } finally {
    await queue.close();
  }
}

export function inboxKey(id: string): string {
  return `${KEY_PREFIX}:inbox:${id}`;
}

/** A worker's own queue. A job is deleted as it ends, and nobody reads the events. */
export function queueOf(redis: Redis, id: string): Queue<LoadJob> {
  const queue = new Queue<LoadJob>(id, {
    connection: redis,
    prefix: KEY_PREFIX,
    skipVersionCheck: true,
    streams: { events: { maxLen: 1 } },
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  });
  // The connection's owner handles the same errors.
  return queue.on('error', () => {});
}

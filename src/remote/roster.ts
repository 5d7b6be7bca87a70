import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { messageOf } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { type Card, KEY_PREFIX, type VisitJob } from './protocol.js';

// A role's roster is a sorted set of cards, each scored by when it lapses. Only Redis's clock is read.
// The workers' roster never expires, since a lapsed card is all that names a killed worker's queue.

const rosterKey = (role: Card['role']): string => `${KEY_PREFIX}:${role}s`;

const NOW = `local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

const READ = `${NOW}
return redis.call('ZRANGEBYSCORE', KEYS[1], '(' .. now, '+inf')`;

const RENEW = `${NOW}
if ARGV[3] == 'again' and tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1]) or 0) <= now then return nil end
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
if ARGV[4] == 'coordinator' then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
local lapsed = function(key) return redis.call('ZRANGEBYSCORE', key, '-inf', now) end
return {redis.call('ZRANGEBYSCORE', KEYS[2], '(' .. now, '+inf'), lapsed(KEYS[1]), lapsed(KEYS[2])}`;

const parse = (cards: unknown): Card[] => (cards as string[]).map((card) => JSON.parse(card) as Card);

/** Puts a card on its roster, or keeps it there, and clears away those that have lapsed. Returns the other role's cards. */
export async function renew(redis: Redis, card: Card, time: 'first' | 'again'): Promise<Card[]> {
  const keys = [rosterKey(card.role), rosterKey(card.role === 'worker' ? 'coordinator' : 'worker')];
  const reply = await redis.eval(RENEW, 2, ...keys, JSON.stringify(card), LIMITS.silenceMilliseconds, time, card.role);
  if (!reply) throw new Error('it no longer lists this process');
  const [others = [], ...lapsed] = (reply as unknown[]).map(parse);
  await Promise.all(lapsed.flat().map((gone) => clearAway(redis, gone)));
  return others;
}

export async function listWorkers(redis: Redis): Promise<Card[]> {
  return parse(await redis.eval(READ, 1, rosterKey('worker')));
}

/** Deletes all that Redis holds for a member. The card goes last, so that another member can finish what is cut short. */
export async function clearAway(redis: Redis, card: Card): Promise<void> {
  if (card.role === 'worker') await deleteQueue(queueOf(redis, card.id));
  await Promise.all([redis.del(inboxKey(card.id)), redis.zrem(rosterKey(card.role), JSON.stringify(card))]);
}

async function deleteQueue(queue: Queue<VisitJob>): Promise<void> {
  try {
    await queue.obliterate({ force: true });
  } catch (error) {
    // Another member has just done it.
    if (!/non-paused/.test(messageOf(error))) throw error;
  } finally {
    await queue.close();
  }
}

export function inboxKey(id: string): string {
  return `${KEY_PREFIX}:inbox:${id}`;
}

/** A worker's own queue. A job is deleted as it ends, and nobody reads the events. */
export function queueOf(redis: Redis, id: string): Queue<VisitJob> {
  const queue = new Queue<VisitJob>(id, {
    connection: redis,
    prefix: KEY_PREFIX,
    skipVersionCheck: true,
    streams: { events: { maxLen: 1 } },
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  });
  // The connection's owner hears of the same errors.
  return queue.on('error', () => {});
}

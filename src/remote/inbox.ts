import type { ChainableCommander, Redis } from 'ioredis';
import { LIMITS } from '../model/limits.js';
import { decode, encode } from './frames.js';
import { inboxKey } from './roster.js';

// Each member has a list that others push messages to. The list expires when its owner stops reading it.

const LARGE = 256 * 1024;
const WAIT_SECONDS = 2;
const BATCH_SIZE = 64;

/** Returns false if Redis has no room for a large message. A full Redis would refuse all writes, or evict other keys. */
export async function post(redis: Redis, to: string, message: object): Promise<boolean> {
  const packed = encode(message);
  if (!packed) return false;
  // Redis holds two copies of a message while receiving it.
  if (packed.length > LARGE && 2 * packed.length > (await freeMemory(redis))) return false;
  const key = inboxKey(to);
  await repliesTo(
    redis
      .pipeline()
      .rpush(key, packed)
      .pexpire(key, 2 * LIMITS.silenceMilliseconds),
  );
  return true;
}

/** Sends the commands in one write. Rejects if any of them fails. */
async function repliesTo(pipeline: ChainableCommander): Promise<unknown[]> {
  return ((await pipeline.exec()) ?? []).map(([error, reply]) => {
    if (error) throw error;
    return reply;
  });
}

async function freeMemory(redis: Redis): Promise<number> {
  const info = await redis.info('memory');
  const bytes = (name: string): number => Number(new RegExp(`^${name}:(\\d+)`, 'm').exec(info)?.[1]);
  return (bytes('maxmemory') || Infinity) - (bytes('used_memory') || 0);
}

/** Fails on a Redis that is too old for `collect`, or does not allow it. */
export async function checkInbox(redis: Redis, id: string): Promise<void> {
  await redis.lpop(inboxKey(id), 1);
}

/** Blocks the connection until messages come, and returns them oldest first. Returns none after `WAIT_SECONDS`. */
export async function collect(redis: Redis, id: string): Promise<unknown[]> {
  const key = inboxKey(id);
  const replies = await repliesTo(redis.pipeline().blpopBuffer(key, WAIT_SECONDS).lpopBuffer(key, BATCH_SIZE));
  const [first, more] = replies as [[key: Buffer, message: Buffer] | null, Buffer[] | null];
  return [...(first ? [first[1]] : []), ...(more ?? [])].map(decode);
}

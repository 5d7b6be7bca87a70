import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { work } from '../../src/engine/work.js';
import { startRedis } from './redis.js';

/** A redis-server until the test ends. */
export async function redisServer(options) {
  const redis = await startRedis(options);
  onTestFinished(redis.close);
  const command = async (...words) => {
    const client = new Redis(redis.url);
    return client.call(...words).finally(() => client.disconnect());
  };
  return { ...redis, command };
}

/** A worker in this process, until it is stopped or the test ends. */
export async function workerOn(redis, concurrency = 2) {
  const stopping = new AbortController();
  const notices = [];
  let running = null;
  await new Promise((onReady, reject) => {
    running = work({ redis, concurrency, signal: stopping.signal, onReady, notice: (line) => notices.push(line) });
    running.catch(reject);
  });
  const stop = () => {
    stopping.abort();
    return running;
  };
  onTestFinished(stop);
  const visits = () => notices.reduce((sum, line) => sum + Number(/^Made (\d+)/.exec(line)?.[1] ?? 0), 0);
  return { stop, notices, visits };
}

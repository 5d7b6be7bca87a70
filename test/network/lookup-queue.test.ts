import { expect, test } from 'vitest';
import { LookupQueue } from '../../src/network/lookup-queue.js';

test('silent names take one thread between them, and a name that answers passes them', async () => {
  const queue = new LookupQueue(async (name) => name === 'healthy');
  const [started, ends] = [[], []];
  for (const name of ['silent 1', 'silent 2', 'healthy', 'silent 3'])
    queue.add(name, (ended) => started.push(name) && ends.push(ended));
  await expect.poll(() => started).toEqual(['silent 1', 'healthy']);
  ends[0]();
  await expect.poll(() => started).toEqual(['silent 1', 'healthy', 'silent 2']);
  ends[2]();
  await expect.poll(() => started).toEqual(['silent 1', 'healthy', 'silent 2', 'silent 3']);
});

import { expect, test } from 'vitest';
import { Batcher } from '../../src/model/batcher.js';

test('items that come together are handled together, up to the largest batch, and each gets its own result', async () => {
  const batches = [];
  const batcher = new Batcher((items) => batches.push(items) && items.map((item) => item * 10), 2);
  expect(await Promise.all([1, 2, 3].map((item) => batcher.add(item)))).toEqual([10, 20, 30]);
  expect(await batcher.add(4)).toBe(40);
  expect(batches).toEqual([[1, 2], [3], [4]]);
});

test('a fault fails every item of its batch, and no other', async () => {
  const batcher = new Batcher((items) => items.map((item) => JSON.parse(item)), 2);
  const settled = await Promise.allSettled(['1', '{', '3'].map((item) => batcher.add(item)));
  expect(settled.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled']);
});

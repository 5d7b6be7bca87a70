import { expect, test } from 'vitest';
import { addRule } from '../../src/settings/rules.js';
import { Store } from '../../src/store/store.js';
import { crawlerOf } from '../support/crawler.js';
import { page, serve } from '../support/serve.js';

test('a rule holds for its own pages, raises no change by itself, and hides no other edit', async () => {
  const state = { poll: 'Yes leads', visitors: 10, word: 'calm', price: '$19' };
  const route = (name) => () =>
    page(
      name,
      `<p class="poll">${state.poll}</p><p>Visitors: ${state.visitors}</p><p>The water is ${state.word}.</p><p id="price">${state.price}</p>`,
    );
  const names = ['plain', 'ignore', 'text', 'least', 'content'];
  const crawler = crawlerOf(await serve(Object.fromEntries(names.map((name) => [`/${name}`, route(name)]))));
  const changed = async () =>
    (await crawler.refresh()).visits
      .filter(({ outcome }) => outcome !== 'same')
      .map(({ path }) => path)
      .sort();
  await crawler.crawl({ seeds: names.map((name) => `/${name}`) });

  addRule(crawler.storage, { match: '/ignore', ignore: '.poll' });
  addRule(crawler.storage, { match: '/text', ignoreText: 'Visitors: *' });
  addRule(crawler.storage, { match: '/least', minChange: 3 });
  addRule(crawler.storage, { match: '/content', content: '#price' });
  expect(await changed()).toEqual([]);
  expect(crawler.pages()['/content']).toMatchObject({ text: '$19', version: 1 });
  state.poll = 'No leads';
  expect(await changed()).toEqual(['/plain', '/text']);
  state.visitors++;
  expect(await changed()).toEqual(['/ignore', '/plain']);
  // Small edits add up to the least size.
  state.price = '$91';
  expect(await changed()).toEqual(['/content', '/ignore', '/least', '/plain', '/text']);
});

test('an unchanged visit adds no version, and retention drops only old ones', async () => {
  let price = 1;
  const crawler = crawlerOf(await serve({ '/': () => page('Prices', `<p>It costs $${price}.</p>`) }));
  const kept = () => {
    const store = Store.openForReading(crawler.storage);
    const numbers = store.db.all('SELECT number FROM versions ORDER BY number').map(({ number }) => number);
    store.close();
    return numbers;
  };
  await crawler.crawl();
  for (price of [1, 2, 3]) await crawler.refresh();
  expect(kept()).toEqual([1, 2, 3]);
  await crawler.refresh({ keepVersions: 2 });
  expect(kept()).toEqual([2, 3]);
  await crawler.refresh({ keepFor: '1ms' });
  expect([kept(), crawler.changes(), crawler.pages()['/'].text]).toEqual([[3], [], 'Prices\nIt costs $3.']);
});

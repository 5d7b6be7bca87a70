import { expect, test } from 'vitest';
import { markedText } from '../../src/model/change.js';
import { VIEWS } from '../../src/queries/views.js';
import { addRule, removeRule } from '../../src/settings/rules.js';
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

test('small edits go on adding up through other rules, and show at once when their rule is removed', async () => {
  const words = ['one', 'two', 'three'];
  const route = () => page('List', words.map((word) => `<p>The next word is ${word}.</p>`).join(''));
  const { storage, ...crawler } = crawlerOf(await serve({ '/kept': route, '/removed': route }));
  for (const match of ['/removed', '/kept']) addRule(storage, { match, minChange: 2 });
  await crawler.crawl({ seeds: ['/kept', '/removed'] });
  words[0] = 'first';
  await crawler.refresh();
  removeRule(storage, 1);
  addRule(storage, { match: '/kept', ignoreText: 'Visitors: *' });
  const texts = () => ['/kept', '/removed'].map((path) => crawler.pages()[path].text.includes('first'));
  expect(texts()).toEqual([false, true]);
  expect([(await crawler.refresh()).outcomes, texts()]).toEqual([
    { '/kept': 'same', '/removed': 'same' },
    [false, true],
  ]);
  words[1] = 'second';
  expect((await crawler.refresh()).outcomes).toEqual({ '/kept': 'changed', '/removed': 'changed' });
});

test("a rule for a page does not make a new page of that page's other spelling", async () => {
  const home = page('Home', '<p>The water is calm.</p><p class="poll">Yes leads</p>', { nav: ['/index.html'] });
  const crawler = crawlerOf(await serve({ '/': home, '/index.html': home }));
  await crawler.crawl();
  addRule(crawler.storage, { match: '/', ignore: '.poll' });
  crawler.clock.advance(400 * 86_400_000);
  expect((await crawler.refresh()).outcomes).toHaveProperty(['/index.html']);
  expect([crawler.stored(), crawler.changes()]).toEqual([['/'], []]);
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

test("a preview shows all that a rule would have hidden, in a page's history and on the other pages", async () => {
  const state = { sold: 12, price: 40 };
  const site = await serve({
    '/kettle': () => page('Kettle', `<p class="sold">Sold ${state.sold}</p><p>$${state.price}</p>`),
    '/teapot': () => page('Teapot', `<p class="sold">Sold for $${state.price}</p><p>It is blue.</p>`),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/kettle', '/teapot'] });
  for (const edit of [{ sold: 15, price: 32 }, { sold: 19 }]) {
    Object.assign(state, edit);
    await crawler.refresh();
  }
  const url = `${site.url}/kettle`;
  const preview = (overrides) => {
    const { changes, ...rest } = VIEWS.preview(crawler.storage, url, { match: '*', ...overrides });
    const told = changes.map((one) => `${one.title} ${one.version} ${one.isSilenced}: ${one.hidden.map(markedText)}`);
    return { ...rest, changes: told.sort() };
  };
  const onKettle = ['Kettle 2 false: Sold [-12-]{+15+}', 'Kettle 3 true: Sold [-15-]{+19+}'];

  // The hunk is of the earlier change, in which both figures moved.
  const { places } = VIEWS.suggestions(crawler.storage, url, VIEWS.diff(crawler.storage, url, { to: 2 }).hunks[0]);
  expect(places.map(({ after }) => after)).toEqual(['15', '$32']);
  const [inText, byElement] = places[0].rules;
  expect(preview(inText)).toMatchObject({ pages: 2, pagesTried: 2, masked: ['Sold 19'], others: [] });
  expect(preview(inText).changes).toEqual([...onKettle, 'Teapot 2 false: ']);
  const wide = [...onKettle, 'Teapot 2 true: Sold for [-$40-]{+$32+}'];
  expect(preview(byElement)).toMatchObject({ dropped: ['Sold 19'], others: [] });
  expect(preview({ ignore: '.sold' })).toMatchObject({
    dropped: ['Sold 19'],
    others: [{ dropped: ['Sold for $32'] }],
    changes: wide,
  });
  expect(preview({ ignoreText: 'Sold *' })).toMatchObject({ others: [{ masked: ['Sold for $32'] }], changes: wide });
});

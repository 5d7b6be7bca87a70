import { expect, test } from 'vitest';
import { readChanges, readDiff, readStatus, readVersion, stream } from '../../src/queries/queries.js';
import { readChunks } from '../../src/queries/read-pages.js';
import { markAsRead } from '../../src/queries/unread.js';
import { VIEWS } from '../../src/queries/views.js';
import { freshetHere } from '../support/in-process.js';
import { page, redirect, serve } from '../support/serve.js';
import { hooks, storageOfWatches } from '../support/watches.js';

const pathOf = (url) => url && new URL(url).pathname;

test('conditions decide what is sent, for each watch and rule, and never what is stored', async () => {
  const kettle = (price, note) =>
    page('Copper kettle', `<p>$${price}</p><p>It holds two litres, and is ${note}.</p>`, { nav: ['/about'] });
  const about = (words) => page('About', `<p>We have made kettles ${words}.</p>`);
  const [site, receivers] = await Promise.all([
    serve({ '/kettle': kettle(40, 'new'), '/about': about('for years') }),
    hooks(),
  ]);
  const freshet = storageOfWatches();
  const { storage } = freshet;
  await freshet.add('cheap', `${site.url}/kettle`, {
    when: 'price-below:35',
    rules: [{ match: '/about', when: 'added:BY HAND' }],
    webhook: receivers.url('cheap'),
  });
  await freshet.add('wrong', `${site.url}/about`, {
    scope: 'page',
    when: 'price-change:5%',
    webhook: receivers.url('wrong'),
  });
  await freshet.crawl();
  expect(readStatus(storage).priceless).toEqual([
    { watch: 'wrong', condition: 'price-change:5%', example: `${site.url}/about` },
  ]);

  for (const [price, note, words] of [
    [36, 'polished', 'for decades'],
    [32, 'polished', 'by hand for decades'],
  ]) {
    Object.assign(site.routes, { '/kettle': kettle(price, note), '/about': about(words) });
    await freshet.refresh({ all: true });
  }
  expect(
    receivers
      .got('cheap')
      .map(({ url, version }) => `${pathOf(url)} ${version}`)
      .sort(),
  ).toEqual(['/about 3', '/kettle 3']);
  expect(receivers.got('wrong')).toEqual([]);
  const { changes } = VIEWS.conditions(storage, { when: ['price-change:11%'], watch: 'cheap' });
  expect([changes.length, changes.filter(({ isSent }) => isSent).map(({ headline }) => headline)]).toEqual([
    4,
    ['Copper kettle: $36 → $32 (−11%)'],
  ]);
  expect(
    (await freshetHere(['changes', '--json', '--when', 'removed:years', '--storage', storage])).lines(),
  ).toMatchObject([{ version: 2 }]);
});

test('one edit on many pages is one entry, and a page that moved keeps its history, whichever half is seen first', async () => {
  const article = (name, days, own = '') =>
    page(
      name,
      `<p>The guide to ${name} explains how to pitch, pack and mend it.${own}</p><p>Return it within ${days} days.</p>`,
    );
  const hub = (...names) => page('Home', undefined, { nav: names.map((name) => `/${name}`) });
  const pagesWith = (days) =>
    Object.fromEntries(['tent', 'tarp', 'stove'].map((name) => [`/${name}`, article(name, days)]));
  const [site, receivers] = await Promise.all([
    serve({ '/': hub('tent', 'tarp', 'stove'), ...pagesWith(30) }),
    hooks(),
  ]);
  const freshet = storageOfWatches();
  const { storage } = freshet;
  const listed = async (since) =>
    (await freshetHere(['changes', '--storage', storage, '--since', new Date(since).toISOString()])).stdout.split(
      /\n(?=\S)/,
    );
  await freshet.add('shop', site.url, { webhook: receivers.url('shop') });
  await freshet.crawl();
  Object.assign(site.routes, pagesWith(14), { '/stove': article('stove', 14, ' It burns wood.') });
  await freshet.refresh({ all: true });
  const groups = Object.fromEntries([...readChanges(storage, 0)].map(({ url, group }) => [pathOf(url), group]));
  expect(groups).toEqual({ '/tent': expect.any(String), '/tarp': groups['/tent'], '/stove': null });
  expect(
    (await listed(0)).filter((entry) => entry.includes('On 2 pages: “it within 30 days” → “it within 14 days”')),
  ).toHaveLength(1);

  const entries = () => VIEWS.changes(storage, { limit: 1, offset: 0, entries: true, unread: true });
  const all = VIEWS.changes(storage, { limit: 5, entries: true }).changes;
  expect([entries().total, all.map(({ pages }) => pages).sort()]).toEqual([2, [1, 2]]);
  const { url, at } = all.find(({ pages }) => pages === 2);
  markAsRead(storage, { url, at: Date.parse(at) });
  expect(entries()).toMatchObject({ total: 1, unread: 1 });

  const movedAt = freshet.clock.now();
  Object.assign(site.routes, {
    '/': hub('tent', 'tarp', 'stove', 'tarps'),
    '/tarps': article('tarp', 7),
    '/tent': redirect('/tents', 301),
    '/tents': article('tent', 14),
  });
  await freshet.refresh({ all: true });
  delete site.routes['/tarp'];
  await freshet.refresh({ all: true });
  const moves = [...readChanges(storage, movedAt)].map(({ kind, url, movedFrom, movedTo }) =>
    [kind, ...[url, movedFrom, movedTo].map(pathOf)].join(),
  );
  expect(moves.sort()).toEqual([
    'added,/tarps,/tarp,',
    'added,/tents,/tent,',
    'removed,/tarp,,/tarps',
    'removed,/tent,,/tents',
  ]);
  expect((await listed(movedAt)).map((entry) => /Page moved.*/.exec(entry)?.[0]).sort()).toEqual([
    'Page moved and edited: tarp (/tarp → /tarps)',
    'Page moved: tent (/tent → /tents)',
  ]);
  expect(
    receivers
      .got('shop')
      .filter(({ url }) => url.includes('/tent') && !url.endsWith('s'))
      .at(-1),
  ).toMatchObject({ kind: 'removed', movedTo: `${site.url}/tents` });

  site.routes['/tarps'] = article('tarp', 3);
  await freshet.refresh({ all: true });
  const tarps = `${site.url}/tarps`;
  const daysIn = (text) => Number(/within (\d+)/.exec(text)[1]);
  expect([1, 2, 3, 4].map((version) => daysIn(readVersion(storage, tarps, version).text))).toEqual([30, 14, 7, 3]);
  const snapshots = stream(storage, (store) =>
    [...store.snapshots.history(store.pages.find(tarps).id, 4)].map(([, read]) => daysIn(JSON.stringify(read()))),
  );
  expect([...snapshots]).toEqual([3, 7, 14, 30]);
  expect(readDiff(storage, tarps, { to: 3 }).headline).toContain('14 days');
  const chunks = [];
  for await (const { url, change } of readChunks({ storage, since: new Date(movedAt) }))
    chunks.push(`${change} ${pathOf(url)}`);
  expect(chunks).toContain('added /tents');
});

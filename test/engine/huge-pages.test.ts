import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { app, page, serve } from '../support/serve.js';

test('a page nested 5,000 deep, by markup or by a script, is stored and watched', async () => {
  const nest = (text) => `
    let inner = main;
    for (let level = 0; level < 5000; level++) {
      inner.appendChild(document.createElement('span'));
      inner = inner.appendChild(document.createElement('div'));
    }
    inner.textContent = '${text}';`;
  const routes = (text) => ({
    '/markup': page('Deep', `${'<div>'.repeat(5000)}${text}`),
    '/script': app(nest(text), '<h1>Deep</h1>'),
  });
  const site = await serve(routes('Costs $19'));
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/markup', '/script'] });
  expect(Object.values(crawler.pages()).map(({ text }) => text)).toEqual(['Deep\nCosts $19', 'Deep\nCosts $19']);
  Object.assign(site.routes, routes('Costs $91'));
  expect((await crawler.refresh()).outcomes).toEqual({ '/markup': 'changed', '/script': 'changed' });
});

test('a page past the limit of elements fails by that name', async () => {
  const crawler = crawlerOf(
    await serve({ '/': page('Home'), '/wide': page('Wide', `<div hidden>${'<i></i>'.repeat(300_001)}</div>`) }),
  );
  await crawler.crawl({ seeds: ['/', '/wide'] });
  expect(crawler.pages()['/wide']).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('300000 elements'),
  });
});

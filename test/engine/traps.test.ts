import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { links, page, serve } from '../support/serve.js';

const month = (url) => {
  const date = new Date(`${url.split('=')[1]}-01`);
  const step = (by) =>
    `?month=${new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + by)).toJSON().slice(0, 7)}`;
  const title = date.toLocaleString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });
  return page(title, `<p>${date.getUTCMonth() % 2 ? 'No events.' : 'Market day.'}</p>${links(step(-1), step(1))}`);
};

test('traps cost a few pages each, and a long series of real pages is none', async () => {
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/deep/', '/calendar?month=2090-01', '/shop?sid=start', '/chapter/1'] }),
    '/calendar': ({ url }) => month(url),
    '/shop': () => page('Shop', `<p>Renderer ${randomUUID()}</p>${links(`/shop;jsessionid=${randomUUID()}`)}`),
    '*': ({ url }) => {
      if (url.startsWith('/deep/')) return page('Deep', `<p>You are at ${url}</p>${links('more/')}`);
      if (url.startsWith('/shop;')) return site.routes['/shop']();
      const number = Number(/^\/chapter\/(\d+)/.exec(url)?.[1]);
      if (!number) return { status: 404 };
      return page(`Chapter ${number}`, undefined, { nav: number < 25 ? [`/chapter/${number + 1}`] : [] });
    },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  const records = Object.entries(crawler.pages());
  for (const [trap, most, reason] of [
    ['/deep', 4, 'a link makes the URL longer'],
    ['/calendar', 13, 'a calendar'],
    ['/shop', 4, 'session id'],
  ]) {
    expect(site.documents().filter(({ url }) => url.startsWith(trap)).length).toBeLessThanOrEqual(most);
    expect(records.findLast(([path]) => path.startsWith(trap))[1]).toMatchObject({
      state: 'skipped',
      reason: expect.stringContaining(reason),
    });
  }
  expect(crawler.stored().filter((path) => path.startsWith('/chapter'))).toHaveLength(25);

  const stored = crawler.stored().length;
  await crawler.crawl({ allowTraps: true, maxPages: stored + 3 });
  expect(crawler.stored()).toHaveLength(stored + 3);
});

test('rel=canonical counts where the content agrees', async () => {
  const canonical = (url) => ({ head: `<link rel="canonical" href="${url}">` });
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/p/7', '/products/kettle', '/print/kettle', '/wrong'] }),
    '/p/7': page('Kettle', undefined, canonical('/products/kettle')),
    '/products/kettle': page('Kettle', undefined, canonical('/products/kettle')),
    '/print/kettle': page('Kettle', undefined, canonical('/products/kettle')),
    '/wrong': page('Toaster', undefined, canonical('/products/kettle')),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ concurrency: 1 });
  expect(crawler.stored()).toEqual(['/', '/products/kettle', '/wrong']);
  expect(crawler.pages()['/p/7'].reason).toContain('duplicate');
});

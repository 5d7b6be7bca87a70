import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.js';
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

test('a page past the limit of elements or bytes fails once by that name, and a large one below them is stored', async () => {
  const usual = { ...LIMITS };
  onTestFinished(() => void Object.assign(LIMITS, usual));
  Object.assign(LIMITS, { elementsPerPage: 30_000, documentBytes: 2 * 1024 * 1024 });
  const paragraphs = (count) => `<p>${'word '.repeat(2000)}</p>`.repeat(count);
  const site = await serve({
    '/large': page('Large', `${paragraphs(110)}<p>The end.</p>`),
    '/wide': page('Wide', '<p>x</p>'.repeat(30_001)),
    '/endless': (_, response) => void response.writeHead(200, { 'content-type': 'text/html' }).write(paragraphs(300)),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: Object.keys(site.routes) });
  expect(crawler.pages()['/large'].text.endsWith('The end.')).toBe(true);
  expect(crawler.pages()['/wide']).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('30000 elements'),
  });
  expect(crawler.pages()['/endless']).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('limit of 2 MiB'),
  });
  expect(['/wide', '/endless'].map(site.hits)).toEqual([1, 1]);
});

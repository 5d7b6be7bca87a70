import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { app, json, page, serve } from '../support/serve.js';

const SHOW = "main.innerHTML = '<h1>Ready</h1><p>The whole text.</p>'";
const INTRO = '<h1>Ready</h1><p>An introduction that is there from the start.</p>';
const APPEND = "main.insertAdjacentHTML('beforeend', '<p>The whole text.</p>')";

test('a page is stored once its content has come, however that happens', async () => {
  const pages = {
    '/spinner': app(`setTimeout(() => { ${SHOW} }, 2500)`, '<div class="spinner">Loading…</div>'),
    '/slow-data': app(`fetch('/slow').then((r) => r.json()).then(() => { ${SHOW} })`),
    '/chain': app(
      `fetch('/data').then((r) => r.json()).then(() => setTimeout(() => fetch('/data?2').then((r) => r.json()).then(() => ${APPEND}), 600))`,
      INTRO,
    ),
    '/interval': app(`let ticks = 0; setInterval(() => { if (++ticks === 5) ${SHOW} }, 100)`),
    '/steps': app(
      `(async () => { for (const step of 'abcd') { await new Promise((done) => setTimeout(done, 150)); main.append(step) } await new Promise((done) => setTimeout(done, 150)); ${APPEND} })()`,
      INTRO,
    ),
    '/preloaded': app(
      `fetch('/late').then((r) => r.json()).then(() => ${APPEND})`,
      `<link rel="preload" as="fetch" href="/late" crossorigin>${INTRO}`,
    ),
    '/module': app(`import('/module.js')`, INTRO),
    '/polling': app(
      `${SHOW}; (function poll() { fetch('/data').then((r) => r.json()).then(() => setTimeout(poll, 50)) })()`,
    ),
    '/clock': app(
      `${SHOW}; const clock = main.appendChild(document.createElement('p')); (function tick() { clock.textContent = Date.now(); requestAnimationFrame(tick) })()`,
    ),
    '/endless': app(`${SHOW}; fetch('/never')`),
    '/stream': app(`new EventSource('/events').onmessage = () => ${APPEND}`, INTRO),
    '/tampered': app(
      `${SHOW}; JSON.stringify = Array.prototype.push = window.getComputedStyle = () => { throw new Error('no') }`,
    ),
    '/dialogs': app(`alert('hello'); addEventListener('beforeunload', (event) => event.preventDefault()); ${SHOW}`),
  };
  const site = await serve({
    ...pages,
    '/data': json({}),
    '/slow': () => sleep(3000, json({})),
    '/late': () => sleep(1000, json({})),
    '/module.js': () => sleep(300, { type: 'text/javascript', body: APPEND }),
    '/never': () => {},
    '/events': (_, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
      setTimeout(() => response.write('data: 1\n\n'), 300);
    },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: Object.keys(pages), concurrency: 4 });
  const stored = crawler.pages();
  expect(Object.keys(pages).filter((path) => !stored[path].text?.includes('The whole text.'))).toEqual([]);
});

test('a timer that once brought content is waited for on every page', async () => {
  const seeds = ['/1', '/2', '/3', '/4', '/5', '/6'];
  const site = await serve({
    '*': app(`setTimeout(() => { if (/[16]/.test(location.pathname)) ${APPEND} }, 300)`, INTRO),
    '/robots.txt': { status: 404 },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds, concurrency: 1 });
  expect(crawler.pages()['/6'].text).toContain('The whole text.');
});

test('a timer counts as having brought content even if it fired before the page was first looked at', async () => {
  const seeds = ['/1', '/2', '/3', '/4', '/5', '/6'];
  const timer = `setTimeout(() => { if (/[16]/.test(location.pathname)) ${APPEND} }, 300);`;
  const stall = `if (location.pathname === '/1') for (const end = Date.now() + 400; Date.now() < end; );`;
  const site = await serve({ '*': app(timer + stall, INTRO), '/robots.txt': { status: 404 } });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds, concurrency: 1 });
  expect(crawler.pages()['/6'].text).toContain('The whole text.');
});

test('a sleep that brought nothing on other pages is still waited for', async () => {
  const script = `new Promise((done) => setTimeout(done, 250)).then(() => { if (location.pathname === '/5') ${APPEND} })`;
  const crawler = crawlerOf(await serve({ '*': app(script, INTRO), '/robots.txt': { status: 404 } }));
  await crawler.crawl({ seeds: ['/1', '/2', '/3', '/4', '/5'], concurrency: 1 });
  expect(crawler.pages()['/5'].text).toContain('The whole text.');
});

test('the snapshot shows the page as it is rendered', async () => {
  const site = await serve({
    '/': page(
      'Drawn',
      `<x-card><b slot="name">Slotted</b></x-card><iframe src="/frame"></iframe>
       <p style="display:none">Gone <a href="/hidden">link</a></p><p style="visibility:hidden">Unseen</p>
       <details><summary>More</summary><p>Folded</p></details><div id="deep"></div>
       <script>
         document.querySelector('x-card').attachShadow({ mode: 'open' }).innerHTML = '<p>Before <slot name="name"></slot> after</p>';
         let inner = deep;
         for (let level = 0; level < 600; level++) inner = inner.appendChild(document.createElement('div'));
         inner.textContent = 'Deep';
       </script>`,
    ),
    '/frame': '<p>Framed</p>',
    '/gbk': { type: 'text/html; charset=gbk', body: Buffer.from([0x3c, 0x70, 0x3e, 0xd6, 0xd0, 0xce, 0xc4]) },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/', '/gbk'], maxDepth: 0 });
  expect(crawler.pages()['/']).toMatchObject({
    text: 'Drawn\nBefore Slotted after\nFramed\nMore\nFolded\nDeep',
    links: [`${site.url}/hidden`],
  });
  expect(crawler.pages()['/gbk'].text).toBe('中文');
});

test('a page that hangs, stays blank or leaves for good costs only itself', async () => {
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/hang', '/blank', '/loop', '/fine'] }),
    '/hang': app('for (;;);'),
    '/blank': '<!doctype html>',
    '/loop': app('location.reload()'),
    '/fine': page('Fine'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ timeout: '2s', concurrency: 3 });
  expect(crawler.pages()).toMatchObject({
    '/hang': { state: 'failed', reason: 'timed out after 2s' },
    '/blank': { state: 'failed', reason: 'the page is empty' },
    '/loop': { state: 'failed' },
    '/fine': { state: 'ok' },
  });
});

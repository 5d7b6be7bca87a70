import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { mutePlaywright, openCdp } from '../../src/browser/cdp.js';
import { findBrowser } from '../../src/browser/find-browser.js';
import { crawlerOf } from '../support/crawler.js';
import { app, page, serve } from '../support/serve.js';

const TELL = `addEventListener('freshet:answer', ({ detail }) => fetch('/tab?' + location.pathname + '=' + (detail ? 'hidden' : 'window')), { once: true });
  dispatchEvent(new Event('freshet:ask-hidden'));`;
const SURROUNDINGS = `main.append(JSON.stringify([navigator.userAgent, navigator.language, innerWidth, innerHeight, screen.width,
  new Date(0).toString(), document.visibilityState, document.hasFocus(), matchMedia('(hover: hover) and (prefers-reduced-motion)').matches]))`;

test('a hidden tab draws what a window does, and gives way to one for an observer', async () => {
  const scripts = {
    '/first': SURROUNDINGS,
    '/same': SURROUNDINGS,
    '/frames': `cancelAnimationFrame(requestAnimationFrame(() => main.append('Cancelled')));
      requestAnimationFrame(() => requestIdleCallback(() => main.append('Drawn')))`,
    '/feed': `main.innerHTML = '<p style="height:3000px">Top</p>';
      onscroll = () => scrollY > 1500 && !main.children[1] && main.insertAdjacentHTML('beforeend', '<a href="/more">More</a>')`,
    '/fades': `main.innerHTML = '<style>@keyframes in { to { visibility: visible } }</style><p style="visibility: hidden; animation: in .2s forwards">Faded in</p>';
      main.onanimationend = () => main.append('Ended')
      setTimeout(() => main.append(' Later'), 900)`,
    '/needy': "new IntersectionObserver(() => main.append('Drawn')).observe(main)",
    '/after': "main.append('Drawn')",
  };
  const site = await serve({
    '*': ({ url }) => (scripts[url] ? app(TELL + scripts[url]) : url.startsWith('/n') ? page(url) : { status: 404 }),
  });
  const crawler = crawlerOf(site);
  const [first, ...others] = Object.keys(scripts);
  const seeds = [first, ...Array.from({ length: 15 }, (_, number) => `/n${number}`), ...others];
  await crawler.crawl({ seeds, concurrency: 1, maxDepth: 0, locale: 'de-DE', timezone: 'Asia/Tokyo' });

  const tabs = site.requests.flatMap(({ url }) => /^\/tab\?\/(.*)/.exec(url)?.[1] ?? []).join(' ');
  expect(tabs.replace('needy=hidden ', '')).toBe(
    'first=window same=hidden frames=hidden feed=hidden fades=hidden needy=window after=window',
  );
  const pages = crawler.pages();
  expect(pages['/same'].text).toBe(pages['/first'].text);
  expect([pages['/frames'].text, pages['/needy'].text]).toEqual(['Drawn', 'Drawn']);
  expect(pages['/fades'].text).toBe('Faded in\nEnded Later');
  expect(pages['/feed'].links).toEqual([`${site.url}/more`]);
  const headersOf = (path) => site.requests.find(({ url }) => url === path).headers;
  expect(headersOf('/same')).toEqual(headersOf('/first'));
  expect(process.env.PW_CHROMIUM_ATTACH_TO_OTHER).toBeUndefined();
});

test("this Playwright's insides are where they are looked for", async () => {
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  onTestFinished(() => browser.close());
  const tab = await (await browser.newContext()).newPage();
  expect((await openCdp(tab)).constructor.name).toContain('CRSession');
  expect(await mutePlaywright(tab)).toBe(true);
});

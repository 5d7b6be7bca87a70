import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { mutePlaywright, openCdp } from '../../src/browser/cdp.js';
import { findBrowser } from '../../src/browser/find-browser.js';
import { HostProfile } from '../../src/browser/host-profile.js';
import { crawlerOf } from '../support/crawler.js';
import { app, page, serve } from '../support/serve.js';

const TELL = `let kind = 'window';
  addEventListener('freshet:answer', () => { kind = 'hidden' }, { once: true });
  dispatchEvent(new Event('freshet:ask-hidden'));
  fetch('/tab?' + location.pathname + '=' + kind);`;
const SURROUNDINGS = `main.append(JSON.stringify([navigator.userAgent, navigator.language, innerWidth, innerHeight, screen.width,
  new Date(0).toString(), document.visibilityState, document.hasFocus(), matchMedia('(hover: hover) and (prefers-reduced-motion)').matches]))`;

test('a hidden tab renders what a window does, and a page with an observer moves to a window', async () => {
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
  await crawler.crawl({ seeds, concurrency: 1, maxDepth: 0, parse: false, locale: 'de-DE', timezone: 'Asia/Tokyo' });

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

test("a tab's session bypasses Playwright's client, and Playwright's own session is muted", async () => {
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  onTestFinished(() => browser.close());
  const tab = await (await browser.newContext()).newPage();
  expect((await openCdp(tab)).constructor.name).toContain('CRSession');
  const site = await serve({ '*': app("console.log('Hello')") });
  const heard = [];
  tab.on('request', (request) => heard.push(request.url())).on('console', (message) => heard.push(message.text()));
  await tab.goto(`${site.url}/before`);
  await expect.poll(() => heard).toEqual([`${site.url}/before`, 'Hello']);
  await mutePlaywright(tab);
  await tab.goto(`${site.url}/after`);
  expect([site.hits('/after'), heard.length]).toEqual([1, 2]);
});

test("a new host starts in a hidden tab while other hosts' first pages need no window", () => {
  const others = new HostProfile();
  expect(new HostProfile(others).tabKind).toBe('window');
  for (let host = 0; host < 16; host++) new HostProfile(others).notePage(false, false);
  const needy = new HostProfile(others);
  expect(needy.tabKind).toBe('hidden');
  needy.notePage(true, true);
  expect([needy.tabKind, new HostProfile(others).tabKind]).toEqual(['window', 'window']);
});

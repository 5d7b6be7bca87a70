import { createHash } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LocalRenderer } from '../../src/browser/local-renderer.js';
import { Tab } from '../../src/browser/tab.js';
import { NO_SESSION } from '../../src/model/access.js';
import { Network } from '../../src/network/network.js';
import { app, page, serve } from '../support/serve.js';

/** A renderer, and a way to list the tabs that it has open. */
function rendererFor(site) {
  const access = { sites: {}, session: NO_SESSION };
  const renderer = new LocalRenderer({ headed: false, emulation: {} }, new Network({ access: () => access }, true));
  const opening = vi.spyOn(Tab, 'open');
  onTestFinished(() => renderer.close().finally(() => opening.mockRestore()));
  const load = (path, { signal = new AbortController().signal, ...request } = {}) =>
    renderer.load(
      { url: site.url + path, timeout: 30_000, freshSince: 0, confirming: false, isGuarded: false, ...request },
      { signal, onRequest() {} },
    );
  const openTabs = () => opening.mock.settledResults.filter(({ value }) => value && !value.page.isClosed()).length;
  return { load, openTabs, opening };
}

test('an aborted load leaves no tab behind, whether its tab was still opening or already loading', async () => {
  const [early, late] = [new AbortController(), new AbortController()];
  const site = await serve({ '/': page('Home'), '/never': () => late.abort(new Error('late')) });
  const { load, openTabs } = rendererFor(site);
  const waiting = load('/', { signal: early.signal });
  early.abort(new Error('early'));
  await expect(waiting).rejects.toThrow('early');
  await expect.poll(openTabs).toBe(1);
  // The next load gets that tab, and closes it because the page may hang.
  await expect(load('/never', { signal: late.signal })).rejects.toThrow('late');
  await expect.poll(openTabs).toBe(0);
  expect(await load('/')).toMatchObject({ kind: 'page' });
});

test('an unobserved tab takes both shortcuts through Playwright', async () => {
  const { load, opening } = rendererFor(await serve({ '*': page('Home') }));
  await load('/first');
  const [{ value: tab }] = opening.mock.settledResults;
  const heard = vi.fn();
  tab.page.on('request', heard);
  await load('/second');
  expect([tab.cdp.constructor.name, opening.mock.calls.length]).toEqual([expect.stringContaining('CRSession'), 1]);
  expect(heard).not.toHaveBeenCalled();
});

test('a freshSince that is ahead of the clock clears the cache and restarts the app only once', async () => {
  const router = "onhashchange = () => { main.textContent = 'This is the page ' + location.hash }; onhashchange()";
  const site = await serve({
    '/': `${app('')}<script src="/app.js"></script>`,
    '/app.js': { type: 'text/javascript', headers: { 'cache-control': 'max-age=3600' }, body: router },
  });
  const { load } = rendererFor(site);
  const ahead = Date.now() + 3_600_000;
  const via = async (path, freshSince, route) => (await load(path, { freshSince, route })).via;
  expect([await via('/#/a', ahead), await via('/#/b', ahead), await via('/#/c', ahead, 'history')]).toEqual([
    'render',
    'render',
    'route',
  ]);
  expect(site.hits('/app.js')).toBe(1);
  expect(await via('/#/d', ahead + 1, 'history')).toBe('render');
  expect(site.hits('/app.js')).toBe(2);
});

test('every file is hashed whole, but only one that may be a document keeps its bytes', async () => {
  const filler = 'x'.repeat(1 << 20);
  const files = {
    '/video': { type: 'video/mp4', body: `PK${filler}` },
    '/firmware': { type: 'application/octet-stream', body: `MZ${filler}` },
    '/report': { type: 'application/octet-stream', body: `%PDF-${filler}` },
    '/table.csv': { type: 'application/octet-stream', body: 'a,b' },
  };
  const { load } = rendererFor(await serve(files));
  const kept = [];
  for (const [path, { body }] of Object.entries(files)) {
    const { fingerprint, download } = await load(path);
    expect(fingerprint).toBe(createHash('sha256').update(body).digest('base64url'));
    if (download) kept.push([path, download.bytes.length === body.length]);
  }
  expect(Object.fromEntries(kept)).toEqual({ '/report': true, '/table.csv': true });
});

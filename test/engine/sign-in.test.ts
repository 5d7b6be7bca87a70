import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { tempFolder } from '../support/folder.js';
import { proxyFor } from '../support/proxy.js';
import { app, graph, json, page, redirect, serve } from '../support/serve.js';

const FORM = page('Sign in', '<form><input name="user"><input type="password"><button>Sign in</button></form>');

function stateFile(value) {
  const path = join(tempFolder(), 'state.json');
  writeFileSync(path, JSON.stringify({ cookies: [{ name: 'session', value, domain: '127.0.0.1' }] }));
  return path;
}

test('headers and passwords go to their own site alone, and are kept where only the owner reads', async () => {
  const other = await serve({ '*': { headers: { 'access-control-allow-origin': '*' }, body: page('Other') } });
  const pages = {
    '/': app(
      `fetch('http://other.test/data'); fetch('/away?data');
       fetch('http://api.shop.test/price').then((r) => r.json()).then((text) => main.append(text))`,
      '<h1>Shop</h1><p>Costs</p><a href="/away">Away</a> <a href="http://other.test/link">Other</a>',
    ),
    '/away': redirect('http://other.test/landing'),
    '/price': json('$19', { 'access-control-allow-origin': '*' }),
  };
  const shop = await serve({
    '*': ({ url, headers }) =>
      headers.authorization === `Basic ${btoa('ann:s3cret-pw')}` &&
      headers['x-key'] === 's3cret-key' &&
      headers.cookie === 'pass=s3cret-cookie'
        ? (pages[url.split('?')[0]] ?? { status: 404 })
        : { status: 401, headers: { 'www-authenticate': 'Basic' } },
  });
  const proxy = await proxyFor(
    { 'shop.test': shop, 'api.shop.test': shop, 'other.test': other },
    { auth: 'bob:s3cret-proxy' },
  );
  const crawler = crawlerOf({ url: 'http://shop.test' });
  const run = await crawler.crawl({
    scope: 'any',
    proxy: proxy.url,
    auth: 'ann:s3cret-pw',
    header: ['X-Key: s3cret-key', 'Cookie: pass=s3cret-cookie'],
  });
  expect(crawler.pages()['/'].text).toContain('$19');
  expect(other.requests.map(({ url }) => url)).toEqual(expect.arrayContaining(['/data', '/landing', '/link']));
  expect(JSON.stringify(other.requests)).not.toMatch(/s3cret|authorization/);
  expect((await crawler.refresh()).outcomes['/']).toBe('same');

  expect(JSON.stringify([run, crawler.pages()])).not.toContain('s3cret');
  const holders = readdirSync(crawler.storage).filter((name) =>
    readFileSync(join(crawler.storage, name), 'latin1').includes('s3cret'),
  );
  expect(holders).toEqual(['credentials.json']);
  if (process.platform !== 'win32') expect(statSync(join(crawler.storage, holders[0])).mode & 0o777).toBe(0o600);
});

test("a proxy's refusal is named", async () => {
  const proxy = await proxyFor({}, { auth: 'bob:right' });
  await expect(
    crawlerOf({ url: 'http://shop.test' }).crawl({ proxy: proxy.url.replace('right', 'wrong') }),
  ).rejects.toThrow('the proxy refuses the user or password');
});

test('a sign-in that expires pauses the site, and the crawl goes on with a new one', async () => {
  let valid = 'first';
  const pages = {
    ...graph({ a: ['admin', 'b'], b: ['c'], c: ['d'], d: [] }),
    '/': page(
      'Home',
      '<p>Hello.</p><a href="/a">A</a> <a href="/logout">Leave</a> <a href="/bye?t=1" aria-label="Sign out"></a>',
    ),
    '/admin': redirect('/login'),
  };
  const site = await serve({
    '/login': FORM,
    '/robots.txt': { status: 404 },
    '/sitemap.xml': { status: 404 },
    '*': ({ url, headers }) => {
      if (url === '/c') valid = 'second';
      return headers.cookie === `session=${valid}` ? pages[url] : redirect(`/login?next=${url}`);
    },
  });
  const crawler = crawlerOf(site);
  const { notices } = await crawler.crawl({ storageState: stateFile('first'), concurrency: 1 });
  expect(notices).toEqual([expect.stringContaining('is paused: the sign-in has expired')]);
  expect(crawler.stored()).toEqual(['/', '/a', '/b']);
  expect(crawler.pages()).toMatchObject({ '/admin': { state: 'failed' }, '/c': { state: 'queued' } });

  await expect(crawler.refresh()).rejects.toThrow(`Could not sign in to ${site.host}: the sign-in has expired`);
  await crawler.crawl({ seeds: [], storageState: stateFile('second') });
  expect(crawler.stored()).toEqual(['/', '/a', '/b', '/c', '/d']);
  expect(crawler.changes()).toEqual([]);
  expect([site.hits('/logout'), site.hits('/bye?t=1')]).toEqual([0, 0]);
});

test.each([
  ['a redirect to the home page', ({ url }) => redirect(`/welcome?returnTo=${url}`)],
  ['a 403', { status: 403 }],
  ['a form without a password', page('Welcome back', '<p>We send you a link to sign in.</p><input type="email">')],
])('an expired sign-in that shows as %s removes and changes no page', async (_, wall) => {
  const site = await serve({ ...graph({ '': ['a'], a: [] }), '/welcome': page('Welcome') });
  const crawler = crawlerOf(site);
  await crawler.crawl({ storageState: stateFile('first'), concurrency: 1 });
  Object.assign(site.routes, { '/': wall, '/a': wall });
  await expect(crawler.refresh()).rejects.toThrow('the sign-in has expired');
  expect(crawler.changes()).toEqual([]);
});

test('a revisit without a render carries the sign-in, and sees it expire', async () => {
  let session = 'one';
  const site = await serve({
    '/': ({ headers }) =>
      headers.cookie === `session=${session}` && headers['x-key'] === 'k' ? page('Members') : redirect('/login'),
    '/login': FORM,
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ storageState: stateFile('one'), header: 'X-Key: k' });
  expect((await crawler.refresh()).visits).toMatchObject([{ outcome: 'same', via: 'revalidate' }]);
  session = 'two';
  await expect(crawler.refresh()).rejects.toThrow(/sign/);
  expect(crawler.pages()['/']).toMatchObject({ title: 'Members', version: 1 });
});

test('a sign-in that is kept in IndexedDB outlasts a run', async () => {
  const site = await serve({
    '/': app(
      `indexedDB.open('auth').onsuccess = ({ target: { result } }) => {
      const read = result.transaction('tokens').objectStore('tokens').get('user');
      read.onsuccess = () => { main.innerHTML = '<h1>Home</h1><p>Hello, ' + read.result + '.</p>' };
    }`,
      'Loading…',
    ),
  });
  const tokens = { name: 'tokens', autoIncrement: false, indexes: [], records: [{ key: 'user', value: 'Ann' }] };
  const origin = { origin: site.url, localStorage: [], indexedDB: [{ name: 'auth', version: 1, stores: [tokens] }] };
  const storageState = join(tempFolder(), 'state.json');
  writeFileSync(
    storageState,
    JSON.stringify({ cookies: [{ name: 'a', value: 'b', domain: '127.0.0.1' }], origins: [origin] }),
  );
  const crawler = crawlerOf(site);
  await crawler.crawl({ storageState });
  expect(crawler.pages()['/'].text).toContain('Hello, Ann.');
  expect((await crawler.refresh({ revalidate: false, timeout: '5s' })).outcomes).toEqual({ '/': 'same' });
});

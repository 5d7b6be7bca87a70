import { expect, test } from 'vitest';
import { freshet, start } from '../support/cli.js';
import { crawlerOf } from '../support/crawler.js';
import { dashboard } from '../support/dashboard.js';
import { tempFolder } from '../support/folder.js';
import { graph, page, serve } from '../support/serve.js';

test('the server answers only its own pages, and names what is wrong with a request', async () => {
  const { ask, url, child, ended } = await dashboard(['serve', '--storage', tempFolder()]);
  const statusOf = async (...given) => (await ask(...given)).status;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await ask('')).headers['content-security-policy']).toContain("default-src 'none'");
  expect((await ask('api/overview')).answer).toEqual({ isRunning: false, problem: null, crawl: null });
  expect(await statusOf('health', { headers: { host: 'localhost:1' } })).toBe(200);
  for (const headers of [
    { host: 'rebound.test' },
    { host: '127.0.0.1.rebound.test' },
    { origin: 'http://other.test' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
    { 'sec-fetch-site': 'same-site' },
  ])
    expect([await statusOf('api/overview', { headers }), await statusOf('api/pause', { headers, body: {} })]).toEqual([
      403, 403,
    ]);
  expect(await statusOf('api/pause', { headers: { origin: url.slice(0, -1) }, body: {} })).toBe(202);

  expect(await statusOf('api/pause', { body: {}, headers: { 'transfer-encoding': 'chunked' } })).toBe(202);

  const refusals = [
    ['api/pages?sort=size', {}, 400, '"sort"'],
    ['api/pages?limit=501', {}, 400, '"limit"'],
    ['api/changes?since=soon', {}, 400, 'a duration with a unit'],
    ['api/pages', {}, 404, 'There is no crawl'],
    ['%2e%2e/package.json', {}, 404, 'no route'],
    ['api/sites', { body: '{' }, 400, 'not valid JSON'],
    ['api/sites', { body: { url: 'file:///etc/hosts' } }, 400, 'file:///etc/hosts'],
    ['api/sites', { body: { url: 'http://a.test', onChange: 'true' } }, 400, 'onChange'],
    ['api/sites', { body: {}, headers: { 'content-type': 'text/plain' } }, 415, 'application/json'],
    ['api/rules', { body: { match: '*', ignore: 'p >' } }, 400, 'not a CSS selector'],
    ['api/rules', { body: ' '.repeat(2 ** 20 + 1) }, 413, '1 MiB'],
  ];
  for (const [path, options, status, cause] of refusals)
    expect(await ask(path, options), path).toMatchObject({ status, answer: { error: expect.stringContaining(cause) } });

  const second = await freshet(['serve', '--storage', tempFolder(), '--port', new URL(url).port]);
  expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining('the port is in use') });
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
});

test('another address needs a token, which then guards all but the health route and the app itself', async () => {
  const words = ['serve', '--storage', tempFolder()];
  expect(await freshet([...words, '--host', '0.0.0.0'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('needs a token'),
  });
  const token = 'a-token-of-some-length';
  const { ask } = await dashboard(words, { env: { FRESHET_TOKEN: token } });
  const statuses = (authorization) =>
    Promise.all(
      ['', 'health', 'metrics', 'api/rules'].map(
        async (path) => (await ask(path, { headers: { authorization, host: 'crawler.test' } })).status,
      ),
    );
  expect(await statuses(`Bearer ${token}x`)).toEqual([200, 200, 401, 401]);
  expect(await statuses(`Bearer ${token}`)).toEqual([200, 200, 200, 200]);
});

test('a stopped crawl is listed, and one of its pages is visited without the rest', async () => {
  const site = await serve({
    ...graph({ a: ['b', 'c', 'd'], b: ['d'], c: [], d: [] }),
    '/c': { status: 403 },
    '/b': page('100% bee', '<p>Honey</p><a href="/d">d</a><a href="/e">e</a>'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/c', '/a', '/b'], maxPages: 2, concurrency: 1 });
  const { get, ask } = await dashboard(['serve', '--storage', crawler.storage]);
  const paths = ({ pages }) => pages.map(({ url }) => url.replace(site.url, '')).join(' ');
  const lists = [
    'q=honey',
    'q=0%25',
    'q=%25',
    'state=queued&sort=url&order=desc',
    'problem=*',
    'sort=url&order=asc&offset=1&limit=2',
  ];
  expect(await Promise.all(lists.map((query) => get(`pages?${query}`).then(paths)))).toEqual([
    '/b',
    expect.stringContaining('/b'),
    '/b',
    '/e /d',
    '/c',
    '/b /c',
  ]);
  const queue = await get('queue');
  expect([paths(queue), queue.pages[0].score > queue.pages[1].score]).toEqual(['/d /e', true]);
  expect((await get('graph')).links).toHaveLength(1);
  expect((await ask('metrics')).answer).toContain('\nfreshet_pages{state="ok"} 2\n');

  for (const path of ['api/visit', 'api/sites'])
    expect(await ask(path, { body: { url: `${site.url}/d` } })).toMatchObject({
      status: 409,
      answer: { error: expect.stringContaining('limit of 2 pages') },
    });

  site.routes['/b'] = page('100% bee', '<p>Wax</p><a href="/d">d</a><a href="/e">e</a>');
  const before = site.hits('/a');
  await ask('api/visit', { body: { url: `${site.url}/b` } });
  await expect.poll(() => get('overview')).toMatchObject({ isRunning: false, crawl: { changes: 1 } });
  expect((await get(`page?url=${site.url}/b`)).visits).toMatchObject([
    { outcome: 'changed', version: 2 },
    { outcome: 'new', version: 1 },
  ]);
  expect([site.hits('/a'), site.hits('/d')]).toEqual([before, 0]);
});

test('a site that is added during a lone visit is crawled after it', async () => {
  const site = await serve(graph({ a: [], b: [] }));
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/a'], concurrency: 1 });
  const { ask } = await dashboard(['serve', '--storage', crawler.storage]);
  await ask('api/visit', { body: { url: `${site.url}/a` } });
  await ask('api/sites', { body: { url: `${site.url}/b` } });
  await expect.poll(crawler.stored).toEqual(['/a', '/b']);
});

test('a watch in another process is paused, given a site and a visit, and resumed', async () => {
  const [first, second] = [await serve(graph({ a: [] })), await serve(graph({ x: ['y'], y: [] }))];
  const storage = tempFolder();
  const watch = start([
    'watch',
    `${first.url}/a`,
    '--delay',
    '0ms',
    '--concurrency',
    '1',
    '--json',
    '--storage',
    storage,
  ]);
  const visited = () => watch.lines().map(({ url, outcome }) => `${outcome} ${url.slice(-1)}`);
  const { get, ask } = await dashboard(['serve', '--storage', storage]);
  await expect.poll(visited).toEqual(['new a']);

  await ask('api/pause', { body: {} });
  await ask('api/sites', { body: { url: `${second.url}/x` } });
  await ask('api/visit', { body: { url: `${first.url}/a` } });
  await expect.poll(visited).toEqual(['new a', 'same a']);
  expect([(await get('overview')).crawl.run, second.hits('/x')]).toMatchObject([
    { command: 'watch', isPaused: true },
    0,
  ]);

  await ask('api/resume', { body: {} });
  await expect.poll(visited).toEqual(['new a', 'same a', 'new x', 'new y']);
  expect((await get('changes')).total).toBe(0);
});

test('a rule is put back in its place, and is not added twice', async () => {
  const { ask } = await dashboard(['serve', '--storage', tempFolder()]);
  const [broad, narrow] = [
    { match: '*', minChange: 5, waitFor: 'h1' },
    { match: '/a', minChange: 1 },
  ];
  await ask('api/rules', { body: narrow });
  expect((await ask('api/rules?number=1', { body: broad })).answer).toEqual({ rules: [broad, narrow], isNew: true });
  const again = await ask('api/rules', { body: { waitFor: 'h1', minChange: 5, match: '*' } });
  expect(again).toMatchObject({ status: 200, answer: { rules: [broad, narrow], isNew: false } });
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { dashboard } from '../support/dashboard.js';
import { tempFolder } from '../support/folder.js';
import { closedServer, graph, page, robots, serve, sitemap } from '../support/serve.js';

const TOKEN = 'a-token-of-some-length';

async function server({ storage = tempFolder(), token } = {}) {
  const running = await dashboard(['serve', '--storage', storage, ...(token ? ['--token', token] : [])]);
  const headers = token && { authorization: `Bearer ${token}` };
  const call = (route, body) => {
    const [method, path] = route.split(' ');
    return running.ask(`api/${path}`, { method, body, headers });
  };
  const get = async (path) => (await call(`GET ${path}`)).answer;
  const stop = (signal) => running.child.kill(signal) && running.ended;
  return { ...running, storage, call, get, stop, file: (name) => readFileSync(join(storage, name), 'utf8') };
}

const names = ({ watches }) => watches.map(({ name }) => name);

test('steps are set, or led to another site, only on a server with a token', async () => {
  const site = await serve({});
  const steps = [{ fill: '#code', with: `\${CODE}` }];
  const [seeds, signIn, rules] = [[site.url], { url: site.url, steps }, [{ match: '/a', steps }]];
  const trusted = await server({ token: TOKEN });
  expect(await trusted.call('POST watches?start=false', { name: 'shop', seeds, signIn, rules })).toMatchObject({
    status: 201,
  });
  // At the file's top level, the rules are those of the watch "default", which "POST sites" would give a seed.
  const stored = JSON.parse(trusted.file('settings.json'));
  writeFileSync(join(trusted.storage, 'settings.json'), JSON.stringify({ ...stored, rules }));
  const { call, file } = await server({ storage: trusted.storage });
  const before = file('settings.json');
  for (const [route, body] of [
    ['POST watches?start=false', { name: 'other', seeds, signIn }],
    ['POST watches?start=false', { name: 'other', seeds, rules }],
    ['POST watches/preview', { url: site.url, rules }],
    ['POST rules?watch=shop', { match: '/b', steps }],
    ['POST sites', { url: `${site.url}/other` }],
    ['PATCH watch?name=shop', { signIn: { url: `${site.url}/other`, steps } }],
    ['PATCH watch?name=shop', { seeds: [`${site.url}/other`] }],
    ['PATCH watch?name=shop', { proxy: site.url }],
  ])
    expect(await call(route, body), route).toMatchObject({ status: 403 });
  expect(file('settings.json')).toBe(before);
  expect(await call('PATCH watch?name=shop', { seeds, signIn, rules, every: '2h' })).toMatchObject({ status: 200 });
});

test('a wrong request about a watch names its cause, and changes nothing', async () => {
  const site = await serve({});
  const { call, get, file } = await server();
  const seeds = [`${site.url}/a`];
  expect(await call('POST watches?start=false', { name: 'shop', seeds })).toMatchObject({ status: 201 });
  const before = file('settings.json');
  const other = `${site.url}/b`;
  for (const [route, body, status, cause] of [
    ['POST watches', { name: 'shop', seeds: other }, 409, '"shop" exists already'],
    ['POST watches', { seeds }, 409, 'has these seeds'],
    ['POST watches', { seeds: [] }, 400, '"seeds"'],
    ['POST watches', { seeds: other, name: '-x' }, 400, 'no dash first'],
    ['POST watches', { seeds: other, name: 'x', each: true }, 400, 'either'],
    ['POST watches', { seeds: [other, 'ftp://files'], each: true }, 400, 'ftp://files'],
    ['POST watches', { seeds: other, concurrency: 2 }, 400, 'belongs to the storage'],
    ['POST watches', { seeds: other, storage: tempFolder() }, 400, '"storage"'],
    ['POST watches', { seeds: other, onChange: 'true' }, 403, 'token'],
    ['POST watches', { seeds: other, onChange: '(hidden)' }, 400, 'in full'],
    ['POST watches/preview', { url: other, storageState: 'state.json' }, 403, 'token'],
    ['POST watches/preview', { url: `file://${tempFolder()}` }, 400, 'file://'],
    ['PATCH watch?name=shop', { feed: join(tempFolder(), 'feed.xml') }, 403, 'token'],
    ['PATCH watch?name=shop', { browser: 'chromium' }, 400, 'belongs to the storage'],
    ['PATCH watch?name=shop', { evry: '1h' }, 400, 'did you mean "every"'],
    ['PATCH watch?name=shpo', { every: '1h' }, 404, 'did you mean "shop"'],
    ['DELETE watch?name=none', undefined, 404, 'no watch named'],
    ['DELETE watch?name=shop&delete=perhaps', undefined, 400, '"delete"'],
    ['POST changes/read', { url: other }, 400, '"at"'],
    ['POST changes/read', { watch: 'none' }, 400, 'no watch named'],
    ...['status?', 'pages?', 'changes?', 'search?q=a&', 'rules?'].map((path) => [
      `GET ${path}watch=none`,
      undefined,
      400,
      'no watch named',
    ]),
  ])
    expect(await call(route, body), route).toMatchObject({ status, answer: { error: expect.stringContaining(cause) } });
  expect([file('settings.json'), site.requests.length, (await get('overview')).isRunning]).toEqual([before, 0, false]);
});

test('a list of URLs becomes a watch each, which are searched, ordered and paged', async () => {
  const site = await serve({});
  const { call, get } = await server();
  const seeds = [10, 9, 1].map((number) => `${site.url}/p/${number}`);
  const add = (some) => call('POST watches?start=false', { seeds: some, each: true, scope: 'page' });
  await add(seeds.slice(0, 2));
  expect((await add(seeds)).answer.watches).toMatchObject([{ seeds: [seeds[2]], settings: { scope: 'page' } }]);
  const all = names(await get('watches'));
  expect(names(await get('watches?sort=name&offset=1&limit=1'))).toEqual([all[1]]);
  await call(`POST watch/pause?name=${all[0]}`, {});
  expect(await get('watches?only=paused')).toMatchObject({ total: 1, counts: { all: 3, paused: 1 } });
  expect(names(await get('watches?q=P/9'))).toEqual([all[1]]);
  expect(await call(`POST watch/check?name=${all[0]}`, {})).toMatchObject({ status: 400 });
});

test('no answer holds a secret, and a hidden value that comes back keeps it', async () => {
  const [site, other] = [await serve({}), await serve({})];
  const { call, get, file } = await server({ token: TOKEN });
  const secrets = {
    webhook: [`${site.url}/SECRET-1`, `${site.url}/SECRET-2`],
    slack: `${other.url}/SECRET-3`,
    onChange: 'echo SECRET-4',
    auth: 'ann:SECRET-5',
    header: ['X-Key: SECRET-6'],
    proxy: `http://ann:SECRET-7@${other.host}`,
  };
  const feed = join(tempFolder(), 'feed.xml');
  const added = await call('POST watches?start=false', { name: 'a', seeds: site.url, feed, ...secrets });
  const { settings, seeds } = await get('watch?name=a');
  const kept = () => [...new Set((file('settings.json') + file('credentials.json')).match(/SECRET-\d/g))].sort();
  const change = (body) => call('PATCH watch?name=a', body);
  const echoed = await change({ ...settings, seeds, every: '1h' });
  expect(echoed.answer.settings).toEqual({ ...settings, every: '1h' });
  expect(kept()).toHaveLength(7);

  const grown = await change({
    webhook: [...settings.webhook, `${site.url}/SECRET-8`],
    header: [...settings.header, 'X-More: SECRET-9'],
  });
  expect([grown.status, kept().length]).toEqual([200, 9]);
  // Which of three alike receivers is meant cannot be told, and a header must not move to another site.
  expect((await change({ webhook: settings.webhook[0] })).status).toBe(400);
  expect((await change({ seeds: other.url, header: [...settings.header, 'X-New: 1'] })).status).toBe(400);
  await change({ slack: null, auth: null });
  expect(kept().join(' ').replaceAll('SECRET-', '')).toBe('1 2 4 6 7 8 9');
  expect(JSON.stringify([added, echoed, grown, await get('watches')])).not.toContain('SECRET');
});

test('a preview shows what a new watch would read, or why it would read nothing', async () => {
  const site = await serve({
    '/': page('Kettle', '<p>It costs $19.</p>', { nav: ['/', '/a', '/b'] }),
    '/robots.txt': robots('User-agent: *\nDisallow: /closed'),
    '/map.xml': sitemap(),
  });
  const { call } = await server();
  await call('POST watches?start=false', { name: 'old', seeds: site.url, header: 'X-Key: old' });
  const preview = async (url) => (await call('POST watches/preview', { url })).answer;
  expect(await preview(site.host)).toMatchObject({
    verdict: 'readable',
    markdown: '# Kettle\n\nIt costs $19.',
    links: 2,
    name: site.host,
    watchedBy: 'old',
  });
  expect(await preview(`${site.url}/closed`)).toMatchObject({ verdict: 'forbidden', watchedBy: null });
  site.routes['/fees.csv'] = { type: 'text/csv', body: 'plan,fee\nTeam,9\n' };
  expect(await preview(`${site.url}/fees.csv`)).toMatchObject({
    verdict: 'readable',
    markdown: expect.stringContaining('Team'),
  });
  expect(await preview(`${site.url}/map.xml`)).toMatchObject({ verdict: 'file' });
  expect(await preview((await closedServer()).url)).toMatchObject({
    verdict: 'failed',
    reason: expect.stringContaining('refused'),
  });
  expect([site.hits('/closed'), site.requests.filter(({ headers }) => headers['x-key'])]).toEqual([0, []]);
});

test('watches are run, filtered, read and removed beside a run, which a restart resumes unless it was paused', async () => {
  const site = await serve({ '/a': page('Copper kettle'), '/b': page('Steel kettle') });
  const odd = 'b "\\ 2"';
  const b = encodeURIComponent(odd);
  const first = await server();
  const { call, get, storage } = first;
  await call('POST watches', { name: 'a', seeds: `${site.url}/a`, scope: 'page', delay: '0ms' });
  await call('POST watches', { name: odd, seeds: `${site.url}/b`, scope: 'page', delay: '0ms' });
  await expect.poll(() => get('watches')).toMatchObject({ watches: Array(2).fill({ health: [{ state: 'up' }] }) });
  const edit = async (path, name, text, total) => {
    site.routes[path] = page('Kettle', `<p>${text}</p>`);
    await call(`POST watch/check?name=${name}`, {});
    await expect.poll(() => get('changes')).toMatchObject({ total });
  };
  await edit('/a', 'a', 'Sold out until spring.', 1);
  await edit('/b', b, 'Now with a whistle.', 2);
  await edit('/a', 'a', 'Back in stock today.', 3);
  expect(
    await Promise.all(['status?', 'pages?', 'changes?', 'search?q=kettle&'].map((path) => get(`${path}watch=${b}`))),
  ).toMatchObject([
    { pages: { ok: 1 } },
    { total: 1 },
    { total: 1, unread: 1 },
    { results: [{ url: `${site.url}/b` }] },
  ]);

  const metrics = (await first.ask('metrics')).answer;
  const label = String.raw`watch="b \"\\ 2\""`;
  expect(metrics).toContain(`\nfreshet_watch_health{${label},site="${site.host}",state="up"} 1\n`);
  expect(metrics).toContain(`\nfreshet_watch_health{${label},site="${site.host}",state="down"} 0\n`);
  expect(metrics).toContain(`\nfreshet_watch_pages{${label},state="ok"} 1\n`);
  const { lastChangeAt, nextVisitAt } = await get('watch?name=a');
  expect(metrics).toContain(`_last_change_timestamp_seconds{watch="a"} ${Date.parse(lastChangeAt) / 1000}\n`);
  expect(metrics).toContain(`_next_visit_timestamp_seconds{watch="a"} ${Date.parse(nextVisitAt) / 1000}\n`);

  const rule = { match: '*', ignore: ['.ad', '.quote'] };
  expect((await call(`POST rules?url=${site.url}/b`, rule)).answer).toEqual({ watch: odd, rules: [rule], isNew: true });
  await call('DELETE ignored', { url: `${site.url}/b`, selector: '.ad' });
  expect(await get('rules/all')).toEqual({ watches: [{ name: odd, rules: [{ match: '*', ignore: ['.quote'] }] }] });

  const [newest, middle, oldest] = (await get('changes')).changes;
  await call('POST changes/read', { watch: 'a', until: oldest.at });
  await call('POST changes/read', { url: middle.url, at: middle.at });
  await first.stop('SIGTERM');

  const second = await server({ storage });
  await expect
    .poll(() => second.get('overview'))
    .toMatchObject({ crawl: { run: { command: 'watch' }, unreadChanges: 1 } });
  expect((await second.get('changes')).changes.map(({ isRead }) => isRead)).toEqual([false, true, true]);
  expect(await second.get('changes?unread=true')).toMatchObject({ total: 1, changes: [{ at: newest.at }] });
  expect((await second.get('watches')).watches).toMatchObject([{ unread: 1 }, { unread: 0 }]);
  expect(await second.get('watch/holdings?name=a')).toEqual({ pages: 1, versions: 3 });
  expect((await second.call('DELETE watch?name=a&delete=true')).answer).toMatchObject({
    deleted: true,
    pages: 1,
    versions: 3,
  });
  expect([(await second.get('pages')).total, names(await second.get('watches'))]).toEqual([1, [odd]]);
  await second.call('POST pause', {});
  await second.stop('SIGTERM');

  const third = await server({ storage });
  expect((await third.get('overview')).isRunning).toBe(false);
});

test('a restored page says so, the queue tells its length, and the notice of an outage ends with it', async () => {
  const site = await serve(graph({ a: ['b'], b: [] }));
  const { call, get } = await server();
  await call('POST watches', { name: 'a', seeds: `${site.url}/a`, delay: '0ms' });
  await expect.poll(() => get('queue?limit=1')).toMatchObject({ revisitTotal: 2, revisits: [{}] });

  const [url, content] = [`${site.url}/b`, site.routes['/b']];
  for (const [route, state] of [
    [{ status: 410 }, 'gone'],
    [content, 'ok'],
  ]) {
    site.routes['/b'] = route;
    await call('POST visit', { url });
    await expect.poll(() => get(`page?url=${url}`)).toMatchObject({ state });
  }
  expect((await get(`page?url=${url}`)).visits.map(({ isRestored }) => isRestored)).toEqual([true, false, false]);

  const notices = async () => (await get('overview')).crawl.run.notices.map(({ message }) => message);
  site.close();
  await call('POST visit', { url });
  await expect.poll(notices).toEqual([expect.stringContaining('is not answering')]);
  site.server.listen(site.port, '127.0.0.1');
  await expect.poll(notices).toEqual([]);
});

test('all the pages of a host that is down count as failing, though few were tried', async () => {
  const site = await serve(graph({ a: ['b', 'c'], b: [], c: [] }));
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/a'] });
  site.close();
  await crawler.refresh({ all: true }).catch(() => {});
  const { get } = await server({ storage: crawler.storage });
  expect((await get('overview')).crawl).toMatchObject({ problemPages: 3, sites: [{ failing: 3 }] });
  expect(names(await get('watches?only=troubled'))).toEqual(['default']);
});

test('a check tries a site that is down at once', async () => {
  const site = await serve(graph({ a: [] }));
  site.close();
  const { call, get } = await server();
  await call('POST watches', { name: 'a', seeds: `${site.url}/a` });
  await expect.poll(() => get('watch?name=a')).toMatchObject({ health: [{ state: 'down' }] });
  site.server.listen(site.port, '127.0.0.1');
  await call('POST watch/check?name=a', {});
  await expect.poll(() => get('watch?name=a')).toMatchObject({ health: [{ state: 'up' }], pages: { ok: 1 } });
});

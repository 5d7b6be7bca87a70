import { once } from 'node:events';
import { createServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { readChanges, readStatus } from '../../src/queries/queries.js';
import { certificate } from '../support/certificates.js';
import { freshet as command, lacks } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { graph, page, robots, serve } from '../support/serve.js';
import { hooks, storageOfWatches } from '../support/watches.js';

const HOUR = 3_600_000;
const statesIn = (messages) => messages.map(({ state, kind }) => state ?? kind);
const troublesOf = ({ storage }) =>
  readStatus(storage)
    .troubles.map(({ watch, state }) => `${watch} ${state}`)
    .sort();
const passOf = (freshet) => () =>
  freshet.refresh({ all: true }).catch((error) => expect(error.message).toMatch(/^Could not reach/));

test('a fault is told once it has lasted two passes, and so is the recovery; a blip is not', async () => {
  const [site, receivers] = await Promise.all([serve({ '/': page('Home') }), hooks()]);
  const freshet = storageOfWatches();
  const pass = passOf(freshet);
  await freshet.add('shop', site.url, { webhook: receivers.url('shop'), slack: receivers.url('slack') });
  await freshet.crawl({ seeds: [site.url], delay: '0ms', webhook: receivers.url('default') });
  const answer = async (reply, passes) => {
    site.routes['/'] = reply;
    for (let done = 0; done < passes; done++) await pass();
  };
  await answer({ status: 403 }, 1);
  expect(troublesOf(freshet)).toEqual(['default blocked', 'shop blocked']);
  await answer(page('Home'), 1);
  expect([troublesOf(freshet), receivers.got('shop')]).toEqual([[], []]);

  await answer({ status: 403 }, 3);
  await answer(page('Home'), 2);
  const event = { type: 'health', id: expect.any(String), watch: 'shop', site: site.host, at: expect.any(String) };
  expect(receivers.got('shop')).toMatchObject([
    { ...event, state: 'blocked', reason: expect.stringContaining('403') },
    { ...event, state: 'up' },
  ]);
  expect(receivers.got('slack')[0].text).toContain('(watch shop) blocks freshet: HTTP 403');
  expect(receivers.got('default')).toEqual([]);
});

test('a name that does not resolve is down, a forbidden seed is blocked, and neither keeps a healthy site waiting', async () => {
  const [well, forbidden, receivers] = await Promise.all([
    serve({ '/': page('Home') }),
    serve({ '/': page('Shut'), '/robots.txt': robots('User-agent: *\nDisallow: /') }),
    hooks(),
  ]);
  const freshet = storageOfWatches({ speed: 5 });
  const webhook = receivers.url('all');
  // No name has a label this long, so the resolver refuses it without asking any server.
  await freshet.add('typo', `http://${'x'.repeat(70)}.invalid/`, { webhook });
  await freshet.add('forbidden', forbidden.url, { webhook });
  await freshet.add('well', well.url, { webhook });
  await freshet.refresh();
  await passOf(freshet)();
  expect(troublesOf(freshet)).toEqual(['forbidden blocked', 'typo down']);
  expect(statesIn(receivers.got('all')).sort()).toEqual(['blocked', 'down']);
  expect((await freshet.listed('typo')).health[0].reason).toContain('host name not found');

  delete forbidden.routes['/robots.txt'];
  await freshet.refresh({ watch: 'forbidden' });
  expect(troublesOf(freshet)).toEqual(['typo down']);
  expect(statesIn(receivers.got('all')).slice(2)).toEqual(['up']);
});

test('an expired sign-in is told while watching, and stops no other watch on the host', async () => {
  let password = 'old';
  const guarded = ({ headers }) => (headers['x-key'] === password ? page('Account') : { status: 401 });
  const [site, receivers] = await Promise.all([serve({ '/account': guarded, '/news': page('News') }), hooks()]);
  const freshet = storageOfWatches();
  const settings = { scope: 'page', every: '1h', policy: 'uniform', webhook: receivers.url('all') };
  await freshet.add('account', `${site.url}/account`, { ...settings, header: 'X-Key: old' });
  await freshet.add('news', `${site.url}/news`, settings);
  const run = freshet.watch();
  const afterAnHour = async (visits) => {
    freshet.clock.advance(HOUR);
    await expect.poll(() => run.visits.length).toBe(visits);
  };
  await expect.poll(() => run.visits.length).toBe(2);
  password = 'new';
  await afterAnHour(4);
  await expect.poll(() => troublesOf(freshet)).toEqual(['account signed-out']);
  await afterAnHour(6);
  await expect
    .poll(() => receivers.got('all'))
    .toMatchObject([{ watch: 'account', state: 'signed-out', reason: expect.stringContaining('--watch account') }]);
  password = 'old';
  await afterAnHour(8);
  await expect.poll(() => statesIn(receivers.got('all'))).toEqual(['signed-out', 'up']);
  expect(run.visits.filter(({ url }) => url.endsWith('/news')).map(({ outcome }) => outcome)).toEqual([
    'new',
    'same',
    'same',
    'same',
  ]);
});

test('a site that answers 404 everywhere gives one message, and its removals wait for a day', async () => {
  const names = Array.from({ length: 11 }, (_, number) => `p${number}`);
  const whole = graph({ hub: names, ...Object.fromEntries(names.map((name) => [name, []])) });
  const [site, receivers] = await Promise.all([serve({ ...whole }), hooks()]);
  const freshet = storageOfWatches();
  const pass = passOf(freshet);
  await freshet.add('docs', `${site.url}/hub`, { webhook: receivers.url('docs') });
  await freshet.crawl();
  delete site.routes['/p0'];
  await freshet.refresh({ urls: [`${site.url}/p0`] });
  expect(statesIn(receivers.got('docs'))).toEqual(['removed']);

  // One page that falls due by itself is enough to see it.
  for (const path of Object.keys(whole)) delete site.routes[path];
  for (const path of ['p1', 'p2']) await freshet.refresh({ urls: [`${site.url}/${path}`] });
  Object.assign(site.routes, whole, { '/p0': { status: 404 } });
  await pass();
  expect(statesIn(receivers.got('docs'))).toEqual(['removed', 'emptied', 'up']);
  expect([...readChanges(freshet.storage, 0)]).toHaveLength(1);

  for (const path of Object.keys(whole)) delete site.routes[path];
  await freshet.refresh({ urls: [`${site.url}/p1`] });
  freshet.clock.advance(24 * HOUR);
  await pass();
  expect(statesIn(receivers.got('docs')).slice(3).sort()).toEqual(['emptied', ...names.map(() => 'removed')]);
});

test.skipIf(lacks('openssl'))(
  'an https watch sends its credentials, and is down once its certificate is not trusted',
  async () => {
    const authority = certificate('authority');
    const server = createServer(certificate('site', { issuer: authority }), ({ url, headers }, response) =>
      response
        .writeHead(url === '/' && headers.authorization ? 200 : 404, { 'content-type': 'text/html' })
        .end(page('Safe')),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const storage = tempFolder();
    const run = (line, env) => command([...line.split(' '), '--storage', storage], { env });

    await run(`watches add https://127.0.0.1:${server.address().port}/ --name safe --auth me:secret`);
    const trusted = await run('crawl --json', { NODE_EXTRA_CA_CERTS: authority.path });
    expect(trusted.lines().at(-1)).toMatchObject({ new: 1 });
    expect((await run('status --check')).status).toBe(0);
    await run('refresh --all');
    expect(await run('status --check')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/safe: \S+ +down since .*bad TLS certificate/),
    });
  },
);

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { inspect } from '../../src/engine/inspect.js';
import { readPage, readWatches } from '../../src/index.js';
import { forgetRefusal } from '../../src/settings/sign-in-refusal.js';
import { PASSWORD, pricesPage, serveMembers, USER } from '../support/apps/members.js';
import { lacks } from '../support/cli.js';
import { crawlerOf } from '../support/crawler.js';
import { tempFolder } from '../support/folder.js';
import { redirect, serve } from '../support/serve.js';
import { redisServer, workerOn } from '../support/workers.js';

const EUROPE = [{ select: '#region', with: 'Europe' }];
const YEARLY = [...EUROPE, { click: 'text=Yearly' }];
const rulesWith = (steps) => [{ match: '/prices', steps }];
const SECRET = /ann(@|%40)shop|c0rrect/;

beforeEach(() => {
  vi.stubEnv('SHOP_USER', USER);
  vi.stubEnv('SHOP_PASSWORD', PASSWORD);
});
afterEach(() => vi.unstubAllEnvs());

const filesWithSecrets = (storage) =>
  readdirSync(storage, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SECRET.test(readFileSync(join(entry.parentPath, entry.name), 'latin1')))
    .map(({ name }) => name);
const healthOf = async ({ storage }) => (await readWatches({ storage }))[0].health[0];
const said = (run) => run.then(JSON.stringify, (error) => error.message);

test('a sign-in runs once, renews itself within a run, and leaves no secret behind', async () => {
  const site = await serveMembers();
  const crawler = crawlerOf(site);
  const first = await crawler.crawl({ signIn: site.signIn, rules: rulesWith(YEARLY) });
  expect(crawler.pages()['/'].text).toContain(`signed in as \${SHOP_USER}`);
  expect(crawler.pages()['/prices'].text).toContain('costs 100 in Europe');

  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'same', '/prices': 'same' });
  expect(site.documents().at(-1).headers.cookie).toContain(`who=${encodeURIComponent(USER)}`);
  expect(site.state.tries).toBe(1);

  site.state.session++;
  const renewed = await crawler.refresh();
  expect(renewed.outcomes).toEqual({ '/': 'same', '/prices': 'same' });
  expect(site.state.tries).toBe(2);

  site.state.session++;
  const behindSteps = await crawler.refresh({ all: false, urls: [`${site.url}/prices`] });
  expect(behindSteps.outcomes).toEqual({ '/prices': 'same' });
  expect(site.state.tries).toBe(3);
  expect(JSON.stringify([first, renewed, crawler.pages()])).not.toMatch(SECRET);
  expect(filesWithSecrets(crawler.storage)).toEqual([]);
});

test('a document behind a sign-in is stored without the secrets that it shows', async () => {
  const site = await serveMembers();
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: [`${site.url}/account.json`], signIn: site.signIn });
  const { text } = await readPage(`${site.url}/account.json`, { storage: crawler.storage });
  expect(text).toContain(`\${SHOP_USER}`);
  expect(filesWithSecrets(crawler.storage)).toEqual([]);
});

test('a wrong password is tried once, until it changes or a person asks', async () => {
  const site = await serveMembers();
  const crawler = crawlerOf(site);
  vi.stubEnv('SHOP_PASSWORD', '');
  expect(await said(crawler.crawl({ signIn: site.signIn }))).toContain('variable SHOP_PASSWORD, which is not set');

  vi.stubEnv('SHOP_PASSWORD', 'a wrong one');
  expect(await said(crawler.crawl({ signIn: site.signIn }))).toContain('still asks for a password');
  expect(await said(crawler.crawl({ signIn: site.signIn }))).toContain('not tried again');
  expect(site.state.tries).toBe(1);
  expect(await healthOf(crawler)).toMatchObject({ state: 'signed-out' });

  forgetRefusal(crawler.storage, 'default');
  site.state.isDown = true;
  expect(await said(crawler.crawl({ signIn: site.signIn }))).toContain('HTTP 503');
  site.state.isDown = false;
  await said(crawler.crawl({ signIn: site.signIn }));
  expect(site.state.tries).toBe(2);

  vi.stubEnv('SHOP_PASSWORD', PASSWORD);
  await crawler.crawl({ signIn: site.signIn, rules: rulesWith(EUROPE) });
  expect(crawler.stored()).toEqual(['/', '/prices']);
  expect(await healthOf(crawler)).toMatchObject({ state: 'up' });

  site.state.session++;
  vi.stubEnv('SHOP_PASSWORD', 'another wrong one');
  expect(await said(crawler.refresh())).toMatch(/^Could not sign in to .*the sign-in failed/);
  await said(crawler.refresh());
  expect(site.state.tries).toBe(4);
  expect(await healthOf(crawler)).toMatchObject({ state: 'signed-out' });
  expect(crawler.changes()).toEqual([]);
});

test('other steps are no change, an edit behind them is one, and a failed step makes no version', async () => {
  const site = await serve({ '/': redirect('/prices'), '/prices': pricesPage() });
  const crawler = crawlerOf(site);
  const prices = () => crawler.pages()['/prices'];
  const visit = async (steps) =>
    (await crawler.refresh({ all: false, urls: [`${site.url}/prices`], rules: rulesWith(steps) })).visits[0];
  await crawler.crawl({ maxDepth: 0, rules: rulesWith(EUROPE) });
  expect(prices().text).toContain('costs 10 in Europe');

  expect(await visit(YEARLY)).toMatchObject({ outcome: 'same', via: 'render' });
  expect(prices().text).toContain('costs 100 in Europe');
  site.routes['/prices'] = pricesPage(11);
  expect(await visit(YEARLY)).toMatchObject({ outcome: 'changed' });

  expect(await visit([...EUROPE, { click: '#dead' }])).toMatchObject({
    outcome: 'error',
    reason: 'step 2 (click #dead) failed: it led to HTTP 404',
  });
  expect(prices()).toMatchObject({ state: 'ok', version: 2 });
  expect(await visit([])).toMatchObject({ outcome: 'same' });
  expect(crawler.changes()).toEqual(['changed /prices']);
});

test('a step that leads to a 404 with a script on it fails, and removes nothing', async () => {
  const site = await serve({
    '/': pricesPage(),
    '/nowhere': { status: 404, body: '<h1>Not found</h1><script>1</script>' },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ maxDepth: 0 });
  const { visits } = await crawler.refresh({ rules: [{ match: '*', steps: [{ click: '#dead' }] }] });
  expect(visits).toMatchObject([{ outcome: 'error', reason: 'step 1 (click #dead) failed: it led to HTTP 404' }]);
  expect(crawler.changes()).toEqual([]);
});

test('inspect signs in, runs the steps, and names one that fails', async () => {
  const site = await serveMembers();
  const rules = [...rulesWith(YEARLY), { match: '/prices?broken', steps: [{ click: '##' }] }];
  const options = {
    storage: tempFolder(),
    headed: false,
    screenshot: 'png',
    signsIn: true,
    signal: new AbortController().signal,
  };
  const urls = [`${site.url}/prices`, `${site.url}/prices?broken`];
  const found = [];
  for await (const one of inspect(urls, { ...options, settings: { signIn: site.signIn, rules, delay: '0ms' } }))
    found.push(one);
  expect(found[0].text).toContain('costs 100 in Europe');
  expect(found[0].screenshot.length).toBeGreaterThan(0);
  expect(found[1].error).toMatch(/^step 1 \(click ##\) failed: /);
  expect(site.state.tries).toBe(1);
});

test.skipIf(lacks('redis-server'))('workers sign in and run steps, and Redis sees no password', async () => {
  const [site, redis] = [await serveMembers(), await redisServer()];
  const client = new Redis(redis.url);
  const monitor = await client.monitor();
  onTestFinished(() => {
    client.disconnect();
    monitor.disconnect();
  });
  const commands = [];
  monitor.on('monitor', (_, words) => commands.push(words.join(' ')));
  await workerOn(redis.url);
  const crawler = crawlerOf(site);
  await crawler.crawl({ redis: redis.url, signIn: site.signIn, rules: rulesWith(YEARLY) });
  expect(crawler.pages()['/'].text).toContain(`signed in as \${SHOP_USER}`);
  expect(crawler.pages()['/prices'].text).toContain('costs 100 in Europe');
  expect(commands.join()).toContain('SHOP_PASSWORD');
  expect(commands.join()).not.toContain('c0rrect');
});

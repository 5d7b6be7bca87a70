import { expect, test } from 'vitest';
import { start } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { serve } from '../support/serve.js';
import { folderWithStorage, ofType, serveSite, shared } from './setup.js';
import { expectShape } from './shapes.js';
import { SITE } from './site.js';

const TOKEN = 'made-up-token-of-some-length';
const PRICING = `${SITE}/pricing`;
const RULE = { match: '/pricing', ignoreText: ['costs * a month'] };
const HUNK = {
  section: 'Plans',
  spans: [
    { kind: 'kept', text: 'The copper kettle costs ' },
    { kind: 'removed', text: '$24' },
    { kind: 'added', text: '$29' },
    { kind: 'kept', text: ' a month.' },
  ],
  targets: [],
};

/** Each has its status, its route, and what it is sent. They are asked in this order. */
const ROUTES = [
  [200, 'GET /health'],
  [200, 'GET /healthz'],
  [200, 'GET /api/status'],
  [200, 'GET /api/overview', { since: '1s' }],
  [200, 'GET /api/pages', { limit: 100 }],
  [200, 'GET /api/page', { url: PRICING, version: 1 }],
  [200, 'GET /api/changes', { since: '2020-01-01' }],
  [200, 'GET /api/diff', { url: PRICING, from: 1, to: 2 }],
  [200, 'GET /api/why', { url: PRICING }],
  [200, 'GET /api/search', { q: 'kettle', limit: 1 }],
  [200, 'GET /api/queue', { limit: 100 }],
  [200, 'GET /api/graph', { limit: 100 }],
  [200, 'GET /api/rules'],
  [200, 'POST /api/rules/suggest', { url: PRICING, hunk: HUNK }],
  [200, 'POST /api/rules/preview', { url: PRICING, rule: RULE }],
  [201, 'POST /api/rules?number=1', RULE],
  [200, 'POST /api/rules', RULE],
  [200, 'DELETE /api/rules', RULE],
  [200, 'POST /api/screenshot', { url: PRICING }],
  [202, 'POST /api/pause'],
  [202, 'POST /api/resume'],
  [202, 'POST /api/visit', { url: `${SITE}/app` }],
];

const SORTS = ['importance', 'title', 'url', 'state', 'order', 'version', 'visitedAt', 'changedAt', 'nextVisitAt'];

const METRICS = {
  freshet_running: 'gauge',
  freshet_paused: 'gauge',
  'freshet_pages{state="ok"}': 'gauge',
  'freshet_skipped_pages{reason="robots"}': 'gauge',
  freshet_sites: 'gauge',
  freshet_due_pages: 'gauge',
  freshet_visits_total: 'counter',
  freshet_changes: 'gauge',
  freshet_freshness_ratio: 'gauge',
  freshet_last_visit_timestamp_seconds: 'gauge',
  freshet_undelivered_notifications: 'gauge',
};

/** Starts a command that serves the dashboard on a free port. */
async function dashboard(words, { cwd, env = {} }) {
  const run = start([...words, '--port', '0'], { cwd, env: { FRESHET_TOKEN: TOKEN, ...env } });
  const address = /http:\/\/127\.0\.0\.1:\d+/;
  await expect.poll(() => run.output.stderr).toMatch(address);
  const [origin] = address.exec(run.output.stderr);

  async function ask(route, given = {}, headers = { authorization: `Bearer ${TOKEN}` }) {
    const [method, path] = route.split(' ');
    const response = await (method === 'GET'
      ? fetch(`${origin}${path}?${new URLSearchParams(given)}`, { headers })
      : fetch(origin + path, {
          method,
          headers: { 'content-type': 'application/json', ...headers },
          body: JSON.stringify(given),
        }));
    const type = response.headers.get('content-type');
    return { status: response.status, type, body: await (/json/.test(type) ? response.json() : response.text()) };
  }

  const stop = (signal) => run.child.kill(signal) && run.ended;
  return { ask, stop, output: run.output };
}

/** Asks everything of the dashboard beside a watch, so that the answers also describe a run. */
const served = shared(async () => {
  const { site, proxy, webhook } = await serveSite(3);
  const words = ['watch', '--serve', '--json', '--proxy', proxy, '--webhook', webhook];
  const { ask, stop, output } = await dashboard(words, { cwd: folderWithStorage() });
  const overview = async () => (await ask('GET /api/overview')).body.crawl;
  // How much is due depends on today's date, so the watch first gets that done.
  await expect.poll(() => output.stderr).toContain('Watching');
  // A page that fails gives the answers a problem to list. The stored command, which fails here, gives them a notice.
  site.routes['/listed'] = { status: 400 };
  await ask('POST /api/visit', { url: `${SITE}/listed` });
  await expect.poll(async () => (await overview()).problemPages).toBeGreaterThan(0);
  await expect.poll(async () => (await overview()).run?.notices.length).toBeGreaterThan(0);

  const answers = {};
  for (const [, route, given] of ROUTES) answers[route] = await ask(route, given);
  const pages = async (query) => (await ask('GET /api/pages', query)).body.pages?.map(({ url }) => url);
  const results = {
    answers,
    sorted: await Promise.all(SORTS.map((sort) => ask('GET /api/pages', { sort }))),
    filtered: {
      q: await pages({ q: 'teapot' }),
      state: await pages({ state: 'queued' }),
      site: await pages({ site: 'other.test' }),
      problem: await pages({ problem: '*' }),
      paged: await pages({ state: 'ok', sort: 'url', order: 'asc', offset: 1, limit: 2 }),
      changes: (await ask('GET /api/changes', { offset: 4, limit: 1 })).body.changes,
    },
    errors: [
      [400, await ask('GET /api/page')],
      [401, await ask('GET /api/status', {}, {})],
      [403, await ask('GET /api/status', {}, { authorization: `Bearer ${TOKEN}`, origin: SITE })],
      [404, await ask('GET /api/page', { url: `${SITE}/unknown` })],
      [409, await ask('POST /api/visit', { url: `${SITE}/later` })],
      [415, await ask('POST /api/visit', {}, { authorization: `Bearer ${TOKEN}`, 'content-type': 'text/plain' })],
    ],
    open: await Promise.all(['/', '/health', '/healthz'].map((path) => ask(`GET ${path}`, {}, {}))),
    metrics: await ask('GET /metrics'),
  };
  return { ...results, ended: await stop('SIGINT') };
});

test.for(ROUTES.map(([status, route]) => [route, status]))(
  '%s answers %i, with the fields of the release',
  async ([route, status]) => {
    const answer = (await served()).answers[route];
    expect(answer.status, JSON.stringify(answer.body)).toBe(status);
    expectShape(route, answer.body);
  },
);

test('the routes heed the parameters of the release', async () => {
  const { answers, sorted, filtered } = await served();
  expect(sorted.map(({ status }) => status)).toEqual(SORTS.map(() => 200));
  expect(filtered).toMatchObject({
    q: [`${SITE}/app`],
    state: [`${SITE}/later`],
    site: [],
    problem: [`${SITE}/listed`],
    paged: [`${SITE}/app`, `${SITE}/listed`],
    changes: [{ url: PRICING, version: 2 }],
  });
  expect(answers['GET /api/page'].body.version).toBe(1);
  expect(answers['GET /api/diff'].body).toMatchObject({ from: { version: 1 }, to: { version: 2 } });
  expect(answers['GET /api/search'].body.results).toHaveLength(1);
  expect(answers['POST /api/rules?number=1'].body.rules[0]).toMatchObject(RULE);
});

test('an error has the status of the release, and says why', async () => {
  for (const [status, answer] of (await served()).errors)
    expect(answer).toMatchObject({ status, body: { error: expect.any(String) } });
});

test('the dashboard and the health checks need no FRESHET_TOKEN', async () => {
  const healthy = { status: 200, body: { status: 'ok' } };
  expect((await served()).open).toMatchObject([{ status: 200, type: expect.stringMatching(/html/) }, healthy, healthy]);
});

test('the metrics keep their names, labels and types', async () => {
  const { status, type, body } = (await served()).metrics;
  expect([status, type]).toEqual([200, expect.stringMatching(/^text\/plain/)]);
  for (const [series, kind] of Object.entries(METRICS)) {
    expect(body).toContain(`# TYPE ${series.split('{')[0]} ${kind}\n`);
    expect(body).toContain(`\n${series} `);
  }
});

test('a watch that gets Ctrl-C prints its summary, and exits with 130', async () => {
  const { status, lines } = (await served()).ended;
  expect(status).toBe(130);
  expect(ofType('summary', lines())).toMatchObject([{ command: 'watch', interrupted: true }]);
});

test('POST /api/sites starts a watch on an empty storage, and SIGTERM ends the server with 130', async () => {
  // Without a browser the watch fails at once, which the overview then reports.
  const env = { FRESHET_BROWSER: 'no-such-browser' };
  const { ask, stop } = await dashboard(['serve'], { cwd: tempFolder(), env });
  expect((await ask('GET /api/overview')).body).toMatchObject({ isRunning: false, problem: null, crawl: null });
  const site = { url: (await serve({})).url, scope: 'page', maxPages: 5, every: '1d' };
  expect(await ask('POST /api/sites', site)).toMatchObject({ status: 202, body: {} });
  await expect.poll(async () => (await ask('GET /api/overview')).body.problem).toEqual(expect.any(String));
  expect((await stop('SIGTERM')).status).toBe(130);
});

test('SIGHUP ends the server with 130', async () => {
  const { stop } = await dashboard(['serve'], { cwd: tempFolder() });
  expect((await stop('SIGHUP')).status).toBe(130);
});

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { descendantsOf, freshet, lacks, start, stillRunning } from '../support/cli.js';
import { crawlerOf } from '../support/crawler.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { closedServer, graph, page, serve } from '../support/serve.js';
import { redisServer } from '../support/workers.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const says = (run, text) => expect.poll(() => run.output.stderr).toContain(text);

async function worker(url, options) {
  const run = start(['worker', '--redis', url, '--concurrency', '2'], options);
  await says(run, 'is ready');
  return run;
}

test('a Redis that is not there is named, without its password, before anything is stored', async () => {
  const { host, url } = await closedServer();
  const storage = join(tempFolder(), 'storage');
  const flags = ['--redis', `redis://:s3cret@${host}`, '--storage', storage];
  for (const { status, stderr } of await Promise.all([
    freshetHere(['worker', ...flags]),
    freshetHere(['crawl', url, ...flags]),
  ])) {
    expect(stderr).toBe(`freshet: Cannot use Redis at ${host}: connection refused.\n`);
    expect(status).toBe(1);
  }
  expect(existsSync(storage)).toBe(false);
});

test('a worker whose browser does not start says why, and is never ready', async () => {
  const browser = join(tempFolder(), 'chromium');
  writeFileSync(browser, '#!/bin/sh\necho "error while loading shared libraries: libnss3.so" >&2\nexit 127', {
    mode: 0o755,
  });
  const { status, stderr } = await freshetHere([
    'worker',
    '--redis',
    (await closedServer()).host,
    '--browser',
    browser,
  ]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^freshet: The browser .* did not start .*libnss3.*\n$/)]);
});

describe.skipIf(lacks('redis-server'))('with a Redis', () => {
  test('a killed worker, Redis and coordinator lose no page, and store none twice', async () => {
    const redis = await redisServer();
    const pages = graph({ a: ['b'], b: ['c'], c: ['d'], d: ['e'], e: [] });
    // Each of these pages is left unanswered once, so its visit is under way when the blow falls.
    const stalled = new Set();
    const stalling = (path) => () => (stalled.has(path) ? pages[path] : void stalled.add(path));
    const site = await serve({ ...pages, '/b': stalling('/b'), '/c': stalling('/c'), '/d': stalling('/d') });
    const stallsAt = (path) => expect.poll(() => stalled.has(path)).toBe(true);
    const crawler = crawlerOf(site);
    const flags = ['--storage', crawler.storage, '--json'];
    const crawl = ['crawl', `${site.url}/a`, '--redis', redis.url, '--timeout', '80s', '--delay', '0ms', ...flags];

    const first = start(crawl);
    await says(first, 'Waiting for a worker');
    const doomed = await worker(redis.url);
    await stallsAt('/b');
    const browser = descendantsOf(doomed.child.pid);
    doomed.child.kill('SIGKILL');
    await doomed.ended;
    // Its entry would expire within ten seconds. The test brings that forward instead of waiting.
    const [entry, expiresAt] = (await redis.command('ZRANGE', 'freshet:workers', 0, -1, 'WITHSCORES')).flat();
    expect(expiresAt - Date.now()).toBeLessThanOrEqual(10_000);
    await redis.command('ZADD', 'freshet:workers', 0, entry);
    const survivor = await worker(redis.url);
    await stallsAt('/c');
    await expect.poll(() => stillRunning(browser)).toEqual([]);
    const status = async () => (await freshetHere(['status', '--storage', crawler.storage])).stdout;
    await expect.poll(status).toMatch(new RegExp(`Workers\\n  \\S+/${survivor.child.pid}  2 tabs  1 visit\\n\\n`));

    await redis.kill();
    await says(first, 'Lost Redis');
    await redis.start();
    await stallsAt('/d');
    first.child.kill('SIGKILL');
    await first.ended;
    const second = await freshetHere(crawl);

    expect(second.status).toBe(0);
    const visits = [...first.lines(), ...second.lines()].filter(({ type }) => type === 'visit');
    expect(visits.map(({ url, outcome, version }) => [url, outcome, version])).toEqual(
      Object.keys(pages).map((path) => [site.url + path, 'new', 1]),
    );
    expect(crawler.stored()).toEqual(Object.keys(pages));
    const listed = await freshetHere(['status', '--json', '--redis', redis.url, '--storage', tempFolder()]);
    expect(listed.lines()).toMatchObject([{ workers: [{ name: expect.stringContaining(`/${survivor.child.pid}`) }] }]);
    survivor.child.kill('SIGINT');
    expect((await survivor.ended).status).toBe(130);
  });

  test.skipIf(lacks('openssl'))('a user, a password, a database and TLS are taken from the URL', async () => {
    const pem = join(tempFolder(), 'redis.pem');
    const words =
      'req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1 -keyout - -out -';
    writeFileSync(pem, execFileSync('openssl', words.split(' '), { stdio: 'pipe' }));
    const acl = join(tempFolder(), 'users.acl');
    writeFileSync(acl, 'user default off\nuser ann on >p@ss/w%rd ~freshet:* +@all -@dangerous +info\n');
    const tls = { 'tls-cert-file': pem, 'tls-key-file': pem, 'tls-auth-clients': 'no' };
    const { port } = await redisServer({ settings: (free) => ({ port: 0, 'tls-port': free, ...tls, aclfile: acl }) });
    const url = `rediss://ann:p@ss%2Fw%rd@127.0.0.1:${port}/3`;
    const env = { NODE_EXTRA_CA_CERTS: pem };
    const site = await serve({ '/': page('Home') });
    const crawl = (redis) => ['crawl', site.url, '--redis', redis, '--storage', tempFolder()];

    await worker(`rediss://ann@127.0.0.1:${port}/3`, { env: { ...env, FRESHET_REDIS_PASSWORD: 'p@ss/w%rd' } });
    expect((await freshet(crawl(url), { env })).stdout).toContain('1 new');
    expect((await freshetHere(crawl(url))).stderr).toContain('its TLS certificate is not trusted');
    const wrong = await freshet(['status', '--redis', url.replace('p@ss', 'wrong')], { env });
    expect(wrong.stderr).toContain('it refuses the user or password');
  });

  test('a worker of another version is refused, and both sides say why', async () => {
    const other = tempFolder();
    cpSync(join(ROOT, 'dist'), join(other, 'dist'), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(other, 'node_modules'));
    const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    writeFileSync(join(other, 'package.json'), JSON.stringify({ ...manifest, version: '99.0.0' }));
    const [redis, site] = [await redisServer(), await serve({ '/': page('Home') })];
    const crawl = start(['crawl', site.url, '--redis', redis.url, '--storage', tempFolder()]);
    await says(crawl, 'Waiting for a worker');

    const refused = await freshet(['worker', '--redis', redis.url], { main: join(other, 'dist/cli/main.js') });
    expect(refused.status).toBe(1);
    expect(refused.stderr).toMatch(/^freshet: The coordinator \S+ runs freshet [\d.]+, and this is 99.0.0; .*\n$/);
    await says(crawl, 'runs freshet 99.0.0');
    expect(site.documents()).toEqual([]);
    crawl.child.kill('SIGINT');
    expect((await crawl.ended).status).toBe(130);
  });
});

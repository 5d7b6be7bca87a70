import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { descendantsOf, lacks, start, stillRunning } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { graph, page, serve } from '../support/serve.js';

/** Starts a crawl, and returns once three pages are stored and the fourth hangs. */
async function crawlUntilStuck(env = {}) {
  const cwd = tempFolder();
  const site = await serve({ ...graph({ '': ['a', 'b', 'stuck'], a: [], b: [], last: [] }), '/stuck': () => {} });
  const words = ['crawl', site.url, '--delay', '0ms', '--concurrency', '2', '--json'];
  const running = start(words, { cwd, env });
  await expect.poll(() => [running.lines().length, site.hits('/stuck')]).toEqual([3, 1]);
  site.routes['/stuck'] = page('stuck', undefined, { nav: ['/last'] });
  return { cwd, site, words, running, browser: descendantsOf(running.child.pid) };
}

test.each([
  ['SIGINT', 130],
  ['SIGKILL', null],
])(
  'after %s no browser is left, and the same command resumes and leaves no temporary folder',
  async (signal, status) => {
    const env = { TMPDIR: tempFolder() };
    const { cwd, site, words, running, browser } = await crawlUntilStuck(env);
    expect(browser.length).toBeGreaterThan(1);
    running.child.kill(signal);
    expect(await running.ended).toMatchObject({ status, stderr: '' });
    expect(running.lines().at(-1).interrupted).toBe(signal === 'SIGINT' ? true : undefined);
    await expect.poll(() => stillRunning(browser)).toEqual([]);

    const leftovers = () =>
      readdirSync(env.TMPDIR).filter((name) => /^(freshet|playwright|\.?org\.chromium)/.test(name));
    expect(leftovers().length > 0).toBe(signal === 'SIGKILL');
    expect((await start(words, { cwd, env }).ended).lines().at(-1)).toMatchObject({
      new: 2,
      pages: { ok: 5, queued: 0 },
    });
    expect(leftovers()).toEqual([]);
    expect(['/', '/a', '/b', '/last'].map(site.hits)).toEqual([1, 1, 1, 1]);
  },
);

test.skipIf(process.platform !== 'linux' || lacks('prlimit'))(
  'a disk that fills up stops the crawl with that cause, and the same command resumes',
  async () => {
    const { cwd, site, words, running, browser } = await crawlUntilStuck({
      NODE_OPTIONS: "--import=data:text/javascript,process.on('SIGXFSZ',()=>{})",
    });
    // From here on no file of that process can grow. Unlike a full disk, that also sends a signal.
    execFileSync('prlimit', ['--pid', String(running.child.pid), '--fsize=1']);
    site.server.closeAllConnections();
    expect((await running.ended).stderr).toMatch(/^freshet: Cannot use the storage .*disk.*\n$/);
    await expect.poll(() => stillRunning(browser)).toEqual([]);
    expect((await freshetHere(words, { cwd })).lines().at(-1)).toMatchObject({ new: 2, pages: { ok: 5, queued: 0 } });
  },
);

test('during a crawl readers work and a second writer is refused; a killed browser is started again', async () => {
  const { cwd, running, browser } = await crawlUntilStuck();
  expect((await freshetHere(['export'], { cwd })).lines()).toHaveLength(3);
  expect(await freshetHere(['refresh'], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('in use by another crawl'),
  });
  process.kill(browser[0], 'SIGKILL');
  expect((await running.ended).status).toBe(0);
  expect(running.lines().at(-1)).toMatchObject({ new: 5, error: 0 });
});

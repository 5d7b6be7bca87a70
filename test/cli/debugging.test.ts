import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lacks, start } from '../support/cli.js';
import { crawlerOf } from '../support/crawler.js';
import { json, page, serve } from '../support/serve.js';

/** Tells the server what is drawn over the page, as a person would see it. */
const WATCHER = `<script>new MutationObserver(() => {
  const layer = document.getElementById('freshet-overlay')?.shadowRoot;
  if (layer) fetch('/seen?' + encodeURIComponent([...layer.children].map((one) => one.textContent).join('|')));
}).observe(document.documentElement, { childList: true })</script>`;

test.skipIf(lacks('xvfb-run'))(
  'a visible browser loads images, draws its verdicts, waits for keys, and stores the same',
  async () => {
    const shop = (price) =>
      page('Shop', `<p>Kettles cost ${price} each.</p><img src="/picture.png">`, { nav: ['/a', '/b'], head: WATCHER });
    const site = await serve({ '/': shop('$19'), '/a': page('A'), '/b': page('B'), '/seen': json({}) });
    const seen = () =>
      site.requests.flatMap(({ url }) => (url.startsWith('/seen?') ? decodeURIComponent(url) : [])).at(-1);
    const [shown, unseen] = [crawlerOf(site), crawlerOf(site)];
    const headed = (...words) =>
      start([...words, '--headed', '--slow-mo', '0ms', '--delay', '0ms', '--json', '--storage', shown.storage], {
        under: ['xvfb-run', '-a'],
      });

    const crawl = headed('crawl', site.url, '--step');
    await expect.poll(() => crawl.output.stderr).toContain(`Paused at ${site.url}/ (new)`);
    await expect.poll(seen).toMatch(/navigation: .*content: .*\|#1 · [\d.]+\|#2 · [\d.]+\|new by render .*Press a key/);
    expect([site.hits('/a'), site.hits('/picture.png')]).toEqual([0, 1]);
    crawl.child.stdin.write('\n');
    await expect.poll(() => crawl.output.stderr).toContain('/a (new)');
    expect(site.hits('/b')).toBe(0);
    crawl.child.stdin.write('\n\n');
    expect((await crawl.ended).status).toBe(0);

    await unseen.crawl({ concurrency: 1 });
    const contents = ({ pages }) =>
      Object.values(pages()).map(({ url, markdown, links, order }) => [url, markdown, links, order]);
    expect(contents(shown)).toEqual(contents(unseen));

    site.routes['/'] = shop('$91');
    const refresh = headed('refresh', '--all', '--pause-on', 'change');
    await expect.poll(seen).toMatch(/\|changed\|stored\|stored\|changed by render/);
    refresh.child.stdin.end();
    expect((await refresh.ended).stderr.match(/Paused at .*?\)/g)).toEqual([`Paused at ${site.url}/ (changed)`]);
  },
);

test('a failed visit leaves a trace and a screenshot and is paused at, and no other is', async () => {
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/blocked'] }),
    '/blocked': page('Access denied', '<p>Please verify you are a human.</p>'),
  });
  const { storage } = crawlerOf(site);
  const crawl = start(['crawl', site.url, '--trace', '--pause-on', 'error', '--delay', '0ms', '--storage', storage]);
  await expect.poll(() => crawl.output.stderr).toContain('Paused at');
  crawl.child.stdin.write('\n');
  const { stderr } = await crawl.ended;
  expect(stderr.match(/Paused at .*?\)/g)).toEqual([`Paused at ${site.url}/blocked (error)`]);
  const folder = join(storage, 'traces');
  const [picture, trace, ...others] = readdirSync(folder).sort();
  expect([picture, trace, others]).toEqual([
    expect.stringMatching(/blocked.*\.png$/),
    expect.stringMatching(/blocked.*\.zip$/),
    [],
  ]);
  expect(readFileSync(join(folder, trace), 'latin1')).toContain('trace.network');
  expect(stderr).toContain(join(folder, trace));
});

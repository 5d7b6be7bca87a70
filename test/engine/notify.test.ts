import { createHmac } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { watch } from '../../src/index.js';
import { readStatus } from '../../src/queries/queries.js';
import { readListing } from '../../src/site/listing.js';
import { crawlerOf } from '../support/crawler.js';
import { tempFolder } from '../support/folder.js';
import { page, serve } from '../support/serve.js';

async function receiver() {
  const state = { status: 200, posts: [] };
  const server = await serve({
    '*': async (request) => {
      const body = await text(request);
      if (state.status === 200)
        state.posts.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body) });
      return { status: state.status };
    },
  });
  return Object.assign(state, { url: server.url, requests: server.requests });
}

test('a change reaches a webhook, Slack, a command and a feed, and its text stays text', async () => {
  const [hook, folder] = [await receiver(), tempFolder()];
  const title = '$(touch ran) &lt;!channel&gt; &amp; co';
  const site = await serve({ '/': page(title, '<p>It costs $19.</p>') });
  const crawler = crawlerOf(site);
  const feed = join(folder, 'out/feed.xml');
  await crawler.crawl({
    webhook: `${hook.url.replace('//', '//ann:100%@')}/json`,
    slack: `${hook.url}/slack`,
    onChange: `cat >> '${folder}/events'`,
    feed,
  });
  expect(hook.posts).toEqual([]);
  site.routes['/'] = page(title, '<p>It costs $91.</p>');
  await crawler.refresh();

  const [signed, slack] = hook.posts.toSorted((a, b) => a.path.localeCompare(b.path));
  const change = {
    type: 'change',
    url: `${site.url}/`,
    kind: 'changed',
    title: '$(touch ran) <!channel> & co',
    summary: 'It costs [-$19.-]{+$91.+}',
  };
  const secret = readFileSync(join(crawler.storage, 'webhook.secret'), 'utf8').trim();
  expect(signed.json).toMatchObject(change);
  expect(signed.headers.authorization).toBe(`Basic ${btoa('ann:100%')}`);
  expect(readFileSync(join(crawler.storage, 'freshet.db'), 'latin1')).not.toContain(`${hook.url}/slack`);
  expect(signed.headers['x-freshet-signature']).toBe(
    `sha256=${createHmac('sha256', secret).update(signed.body).digest('hex')}`,
  );
  expect(slack.json.text).toContain('|$(touch ran) &lt;!channel&gt; &amp; co>');
  expect(slack.json.text).toContain('Now: It costs $91.');
  expect(JSON.parse(readFileSync(join(folder, 'events'), 'utf8'))).toMatchObject({ ...change, id: signed.json.id });
  expect(await readListing(readFileSync(feed))).toMatchObject({
    kind: 'feed',
    pages: [`${site.url}/`],
    isCutOff: false,
  });
  expect(readFileSync(feed, 'utf8')).not.toContain('<!channel>');
  expect(readFileSync(feed, 'utf8')).toMatch(/<title>[^<]*\$19[^<]* → [^<]*\$91/);
});

test('what a receiver missed is kept through later runs and a new address, and many changes become one digest', async () => {
  const hook = await receiver();
  let price = 1;
  const paths = ['/1', '/2', '/3', '/4', '/5'];
  const crawler = crawlerOf(
    await serve(Object.fromEntries(paths.map((path) => [path, () => page(path, `<p>$${price}</p>`)]))),
  );
  await crawler.crawl({ seeds: paths, webhook: `${hook.url}/secret-path` });
  [hook.status, price] = [503, 2];
  expect((await crawler.refresh()).notices).toEqual([
    expect.stringMatching(/^The webhook on [\d.:]+ failed: HTTP 503/),
  ]);
  expect(readStatus(crawler.storage).undelivered).toBe(5);
  hook.status = 200;
  await crawler.refresh({ all: false, webhook: `${hook.url}/new` });
  await crawler.refresh({ all: false });
  expect(hook.posts).toMatchObject([
    { path: '/new', json: { type: 'digest', changes: paths.map(() => ({ kind: 'changed' })) } },
  ]);
  expect(readStatus(crawler.storage).undelivered).toBe(0);
});

test('a watch tries a receiver again until it takes the change', async () => {
  const hook = await receiver();
  const site = await serve({ '/': page('Prices', '<p>$19</p>') });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  [hook.status, site.routes['/']] = [500, page('Prices', '<p>$91</p>')];
  const stop = new AbortController();
  const watching = watch({ storage: crawler.storage, every: '1s', webhook: hook.url, signal: stop.signal });
  await expect.poll(() => hook.requests.length, { timeout: 30_000 }).toBeGreaterThan(0);
  hook.status = 200;
  await expect.poll(() => hook.posts, { timeout: 30_000 }).toMatchObject([{ json: { kind: 'changed', version: 2 } }]);
  stop.abort();
  await watching;
});

test('a feed never takes the place of another file', async () => {
  const feed = join(tempFolder(), 'notes.txt');
  writeFileSync(feed, 'Mine');
  await expect(crawlerOf(await serve({})).crawl({ feed })).rejects.toThrow('would overwrite');
});

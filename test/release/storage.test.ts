// storage-1 was written by the release; see make-storage.js. It is never made again by later code.
import { createHmac } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { allOf, folderWithStorage, ofType, printed, serveSite, shared } from './setup.js';
import { SITE } from './site.js';

const RELEASE = JSON.parse(readFileSync(new URL('storage-1/read.json', import.meta.url), 'utf8'));
const PRICING = `${SITE}/pricing`;

describe('a storage that the release wrote', () => {
  const opened = shared(async () => {
    const cwd = folderWithStorage();
    const read = (...words) => printed(words, { cwd });
    return {
      // The first command runs alone, since it may have to bring the storage up to date.
      records: await read('export', '--all'),
      ...(await allOf({
        chunks: read('export', '--chunks'),
        changes: read('changes'),
        rules: read('rules'),
        status: read('status'),
        first: read('show', PRICING, '--version', '1'),
        diff: read('diff', PRICING, '--from', '1', '--to', '2'),
        found: read('search', 'teapots'),
        why: read('why', `${SITE}/later`),
      })),
    };
  });

  test('has every page: stored, removed, redirected, queued, skipped and files', async () => {
    const { records, status } = await opened();
    // A later release may plan the next visits anew, but must not forget them.
    const planned = ({ nextVisitAt, ...record }) => ({ ...record, isPlanned: nextVisitAt !== null });
    expect(records.map(planned)).toMatchObject(RELEASE.records.map(planned));
    expect(status).toMatchObject([RELEASE.status]);
  });

  test('has its earlier versions', async () => {
    const { first, diff } = await opened();
    expect(first).toMatchObject([{ version: 1, markdown: expect.stringContaining('costs $19 a month') }]);
    expect(diff).toMatchObject([RELEASE.changes.find(({ url }) => url === PRICING).diff]);
  });

  test('has its changes, with their diffs', async () => {
    expect((await opened()).changes).toMatchObject(RELEASE.changes);
  });

  test('gives its versions facts, and its changes facts and headlines', async () => {
    const { first, diff, changes } = await opened();
    expect(first).toMatchObject([{ facts: [{ kind: 'price', value: 19 }], metadata: { author: null } }]);
    expect(diff).toMatchObject([{ items: null, facts: [{ kind: 'price', item: null, before: 19, after: 24 }] }]);
    expect(changes.map(({ headline }) => headline)).toEqual(
      expect.arrayContaining(['Pricing: $19 → $24 (+26%)', 'New page: News', 'Page removed: Samovar']),
    );
  });

  test('gives its chunks the ids and hashes that an index already holds', async () => {
    expect((await opened()).chunks).toMatchObject(RELEASE.chunks);
  });

  test('has its rules', async () => {
    expect((await opened()).rules).toMatchObject(RELEASE.rules);
  });

  test('can be searched', async () => {
    expect((await opened()).found).toMatchObject([{ url: `${SITE}/app`, title: 'Stock' }]);
  });

  test('has its strategy, its policy, and the way to its queued page', async () => {
    const found = [{ url: `${SITE}/`, how: 'seed' }, { url: `${SITE}/news` }, { url: `${SITE}/later` }];
    expect((await opened()).why).toMatchObject([{ strategy: 'opic', policy: 'history', placeInQueue: 1, found }]);
  });
});

describe('a refresh of a storage that the release wrote', () => {
  async function refresh(edition, ...flags) {
    const cwd = folderWithStorage();
    // The stored --on-change command appends to a file there.
    mkdirSync(join(cwd, 'inbox'));
    const secret = readFileSync(join(cwd, 'storage/webhook.secret'), 'utf8').trim();
    const { site, posts, proxy, webhook } = await serveSite(edition);
    // The stored proxy and webhook name a port that is long closed, so the run replaces them.
    const words = ['refresh', '--all', '--proxy', proxy, '--webhook', webhook, ...flags];
    const visits = ofType('visit', await printed(words, { cwd, env: { FRESHET_WEBHOOK_SECRET: '' } }));
    const inbox = readFileSync(join(cwd, 'inbox/changes.jsonl'), 'utf8');
    return { visits, posts, secret, inbox, requests: site.requests };
  }
  // The first compares fresh renders with the stored versions. The second also relies on what the shortcuts stored.
  const unchanged = shared(() => refresh(3, '--no-revalidate'));
  const edited = shared(() => refresh(4, '--max-pages', 'none'));
  const newsIn = (visits) => visits.filter(({ outcome }) => outcome !== 'same');
  const urlsOf = (pages) => pages.filter(({ state }) => state === 'ok').map(({ url }) => url);

  // The members' page shows a name from local storage, so it reads the same only if that was kept too.
  test('reports no change while the site is unchanged, and keeps to the stored page limit', async () => {
    const { visits } = await unchanged();
    expect(newsIn(visits)).toEqual([]);
    expect(urlsOf(visits).sort()).toEqual(urlsOf(RELEASE.records).sort());
  });

  test('sends what waited for the webhook as a digest, signed with the stored secret', async () => {
    const { posts, secret } = await unchanged();
    expect(posts.map(({ body }) => JSON.parse(body))).toMatchObject([
      { type: 'digest', changes: RELEASE.waiting, sentAt: expect.any(String) },
    ]);
    const [{ headers, body }] = posts;
    expect(headers['x-freshet-signature']).toBe(`sha256=${createHmac('sha256', secret).update(body).digest('hex')}`);
  });

  test('gives the stored command what waited for it', async () => {
    expect(JSON.parse((await unchanged()).inbox)).toMatchObject(RELEASE.waiting.at(-1));
  });

  test('sends the stored cookie, header and language', async () => {
    const { requests } = await unchanged();
    expect(requests.find(({ url }) => url === '/members')?.headers).toMatchObject({
      cookie: 'session=made-up-cookie',
      'x-member': 'made-up-header',
      'accept-language': expect.stringMatching(/^en-GB/),
    });
  });

  test('reports an edit as the next version, and nothing that the stored rules ignore', async () => {
    const { visits, posts } = await edited();
    expect(newsIn(visits).filter(({ url }) => url !== `${SITE}/later`)).toMatchObject([
      { url: PRICING, outcome: 'changed', version: 4, diff: { wordsAdded: 1, wordsRemoved: 1 } },
    ]);
    expect(posts.map(({ body }) => body).join()).toContain('[-$29-]{+$35+}');
  });

  test('takes in the queued page once the page limit is lifted, but no excluded page', async () => {
    const { visits, requests } = await edited();
    expect(visits.filter(({ outcome }) => outcome === 'new')).toMatchObject([{ url: `${SITE}/later` }]);
    expect(requests.filter(({ url }) => url.startsWith('/archive/'))).toEqual([]);
  });
});

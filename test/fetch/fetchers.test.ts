import { expect, onTestFinished, test } from 'vitest';
import { refreshOf } from '../../src/engine/modes.js';
import { prepare } from '../../src/engine/run/prepare.js';
import { Run } from '../../src/engine/run/run.js';
import { declined, firstAccepted, teach } from '../../src/fetch/fetcher.js';
import { textOf } from '../../src/model/block.js';
import { crawlerOf } from '../support/crawler.js';
import { app, json, page, redirect, robots, serve } from '../support/serve.js';

// The contract of every fetcher. It takes them from a run's own list, so a new one is held to it without a line here.

// Two routes of an app, and two pages that the server draws.
const PATHS = ['/p/1', '/p/2', '/s/1', '/s/2'];
// A shorter run would parse nothing.
const ALL_PATHS = [...PATHS, ...[3, 4, 5, 6, 7, 8].map((number) => `/s/${number}`)];
const APP = app(`async function draw() {
  const { text } = await (await fetch('/api' + location.pathname)).json();
  main.innerHTML = '<h1>' + location.pathname + '</h1><p>' + text + '</p>';
} draw(); onpopstate = draw`);

/** A crawled app, and an open run on its storage. */
async function crawledApp() {
  const state = { edition: 'first' };
  const site = await serve({
    '/robots.txt': robots('User-agent: *\nDisallow: /closed'),
    '/sitemap.xml': { status: 404 },
    '*': ({ url }) => {
      const text = `The ${state.edition} edition.`;
      return url.startsWith('/api/') ? json({ text }) : url.startsWith('/s/') ? page(url, `<p>${text}</p>`) : APP;
    },
  });
  const crawler = crawlerOf(site, { tabs: 1 });
  await crawler.crawl({ seeds: ALL_PATHS });
  const run = new Run(refreshOf('all'), await prepare('refresh', { storage: crawler.storage, clock: crawler.clock }));
  onTestFinished(async () => {
    run.stop();
    await run.parts.close();
    run.store.close();
  });
  await run.start();
  const { visits, stages } = run.parts;
  const pageAt = (path) => run.store.pages.get(run.store.pages.find(site.url + path).id);
  run.revisit(ALL_PATHS.map(pageAt));
  await visits.run(pageAt(PATHS[0]), (visit) => stages.screening.screen(visit));

  /** What a fetcher says of a page: its text, `unchanged`, `declined`, or the kind of thing in its place. */
  const ask = (fetcher, path) =>
    visits.run(pageAt(path), async (visit) => {
      const fetched = await fetcher.fetch(visit);
      if (fetched.kind === 'declined') expect(fetched.reason, fetcher.via).toMatch(/\w+ \w+/);
      if (fetched.kind === 'declined' || fetched.kind === 'unchanged') return { says: fetched.kind, via: fetched.via };
      const extracted = await stages.extractor.extract(fetched, visit);
      return { says: extracted.content ? textOf(extracted.content.blocks) : extracted.kind, via: fetched.via };
    });
  const startPass = () => {
    crawler.clock.advance(1);
    visits.startPass();
  };
  return { site, state, crawler, run, fetchers: stages.fetchers, pageAt, ask, startPass };
}

test('every fetcher gives what a render gives or declines, is of use, and stores nothing', async () => {
  const { state, crawler, fetchers, ask, startPass } = await crawledApp();
  const before = [crawler.pages(), crawler.changes()];
  expect(fetchers.at(-1).via).toBe('render');
  for (const fetcher of fetchers) {
    state.edition = 'first';
    startPass();
    const ways = [];
    for (const path of PATHS) {
      const { says, via } = await ask(fetcher, path);
      expect([`${path}\nThe first edition.`, 'unchanged', 'declined'], fetcher.via).toContain(says);
      ways.push(via);
    }
    expect(ways).toContain(fetcher.via);

    state.edition = 'second';
    for (const path of PATHS) {
      if (path === PATHS[0]) startPass();
      const edited = `${path}\nThe second edition.`;
      expect(fetcher.via === 'render' ? [edited] : [edited, 'declined']).toContain((await ask(fetcher, path)).says);
    }
  }
  expect([crawler.pages(), crawler.changes()]).toEqual(before);
});

test("every fetcher obeys robots.txt, its host's turns and the visit's signal", async () => {
  const { site, run, fetchers, pageAt, ask, startPass, crawler } = await crawledApp();
  const { throttle } = run.parts;
  const { hostId } = pageAt('/p/1');

  site.routes['/p/1'] = redirect('/closed');
  for (const fetcher of fetchers) {
    startPass();
    expect(['redirect', 'declined'], fetcher.via).toContain((await ask(fetcher, '/p/1')).says);
  }
  expect(site.hits('/closed')).toBe(0);

  site.requests.length = 0;
  throttle.giveUp(hostId, Infinity);
  for (const fetcher of fetchers)
    expect(['failure', 'declined'], fetcher.via).toContain((await ask(fetcher, '/p/2')).says);
  expect(site.requests).toEqual([]);

  throttle.giveUp(hostId, 0);
  site.routes['/p/2'] = () => void crawler.clock.advance(3_600_000);
  for (const fetcher of fetchers) {
    startPass();
    expect((await ask(fetcher, '/p/2')).reason, fetcher.via).toBe('the visit took longer than its limit of 10m');
  }
});

test('the first fetcher that does not decline is taken, and those before it learn what was found', async () => {
  const fetcherOf = (via, answer) => ({ via, fetch: async () => answer ?? { kind: 'unchanged', via } });
  const viaOf = async (first, visit = { isFirstTry: true }) =>
    (await firstAccepted([first, fetcherOf('route'), fetcherOf('render')], visit)).fetched.via;
  expect(await viaOf(fetcherOf('revalidate'))).toBe('revalidate');
  expect(await viaOf(fetcherOf('revalidate', declined('no')))).toBe('route');
  expect(await viaOf(fetcherOf('revalidate', declined('no', { needsRender: true })))).toBe('render');
  expect(await viaOf(fetcherOf('revalidate'), { isFirstTry: false })).toBe('render');

  const learner = declined('no', { learn: async (finding) => ({ ...finding, isSeen: true }) });
  expect(await teach([declined('no'), learner], { kind: 'finding' })).toEqual({ kind: 'finding', isSeen: true });
  expect(await teach([learner], { kind: 'failure' })).toEqual({ kind: 'failure' });
});

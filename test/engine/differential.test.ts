// Holds the shortcuts to a fresh render, on generated sites. CONTRIBUTING.md says how to run more rounds, or one channel.
import pLimit from 'p-limit';
import { describe, expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { CHANNELS } from '../support/generated-apps/channels/index.js';
import { dealPages } from '../support/generated-apps/deal.js';
import { freshRenderer, NO_SHORTCUTS } from '../support/generated-apps/fresh-render.js';
import { IS_THOROUGH, isChosen, lot, SEEDS } from '../support/generated-apps/rounds.js';
import { serveAsApp, serveAsDocuments } from '../support/generated-apps/site.js';
import { ODDITIES, serveTemplate } from '../support/generated-apps/templates.js';

const ROUTES_IN_AN_APP = 12;
const PAGES_OF_A_TEMPLATE = 10;
const SAMPLED_FRESH_RENDERS = 6;
/** A share of fewer visits than this says nothing, as when one channel is run alone. */
const ENOUGH_VISITS = 8;
const TIMEOUT = 300_000;

const isNews = ({ outcome }) => outcome !== 'same';
const textOf = (page) => [page.title, page.intro, page.fact()].join('\n');

/**
 * Crawls the pages, lets the shortcuts learn, and edits half of the pages in each of two passes.
 * Returns each page's first fault, and the ways of the visits that a shortcut should have served.
 */
async function editAndRevisit(site, pages, { tabs }) {
  const crawler = crawlerOf(site, { tabs });
  const faults = new Map();
  const fail = (page, fault) => faults.has(page) || faults.set(page, `${page.label}: ${fault}`);
  const checkStored = (when, visits) => {
    const records = crawler.pages();
    for (const page of pages) {
      const { redirectTo } = records[page.path] ?? {};
      const { text } = records[redirectTo?.replace(site.url, '') ?? page.path] ?? {};
      const via = visits.find(({ path }) => path === page.path)?.via ?? 'no visit';
      const stored = JSON.stringify(text?.replace(`${page.title}\n${page.intro}`, '…'));
      if (text !== textOf(page)) fail(page, `${when}, ${via} left ${stored} for "${page.fact()}"`);
    }
  };
  const revisit = async (when, edited = []) => {
    for (const page of pages) page.revisits++;
    for (const page of edited) page.isEdited = true;
    const { visits } = await crawler.refresh();
    checkStored(when, visits);
    for (const page of pages) {
      const isReported = visits.some((visit) => visit.path.startsWith(page.at) && isNews(visit));
      if (isReported !== edited.includes(page)) fail(page, `${when}, it was ${isReported ? '' : 'not '}reported`);
    }
    const replayable = pages.filter((page) => !page.isEdited && !page.channel.traits.includes('renders'));
    return visits.filter(({ path }) => replayable.some((page) => page.path === path)).map(({ via }) => via);
  };

  const seeds = ['/', ...pages.filter(({ channel }) => channel.traits.includes('seed')).map(({ path }) => path)];
  const { visits, summary } = await crawler.crawl({ seeds, strategy: 'bfs' });
  checkStored('in the first crawl', visits);
  await revisit('in the first revisit');
  const [early, late] = [0, 1].map((half) => pages.filter((_, place) => place % 2 === half));
  const unchangedWays = await revisit('in the first pass with edits', early);
  await revisit('in the second pass with edits', late);

  for (const page of pages) {
    if (new Set([undefined, ...page.writes]).size <= page.writes.length) fail(page, 'a plain request sent its write');
  }
  return { faults, unchangedWays, routed: summary.via.route };
}

/**
 * Stored text is compared with the generator's, and this shows that the generator's is what a new browser shows.
 * A new context costs several loads, so it takes the pages with a fault and a sample of the others.
 */
async function expectFreshRendersToAgree(site, pages, faults) {
  const render = await freshRenderer();
  const checked = pages.filter((page, place) => IS_THOROUGH || place < SAMPLED_FRESH_RENDERS || faults.has(page));
  await pLimit(4).map(checked, async (page) =>
    expect(await render(site.url + page.path), page.label).toBe(textOf(page)),
  );
}

function expectMostToNeedNoRender(ways) {
  const share = ways.filter((via) => via !== 'render').length / ways.length;
  expect.soft(share, 'the share of unchanged, replayable pages that needed no render').toBeGreaterThanOrEqual(2 / 3);
}

describe.each(SEEDS)('with the seed %i', (seed) => {
  const chosenPages = (channels, file) => dealPages(channels, seed, file).filter(({ channel }) => isChosen(channel));
  const documents = chosenPages(CHANNELS, 'lockers');
  const routes = chosenPages(CHANNELS.filter(({ traits }) => traits.includes('routable'))).slice(0, ROUTES_IN_AN_APP);

  test.runIf(documents.length > 0)(
    'however a page gets its data, an edit is reported at once, and nothing else is',
    async () => {
      const site = await serveAsDocuments(documents);
      const { faults, unchangedWays } = await editAndRevisit(site, documents, { tabs: 4 });
      await expectFreshRendersToAgree(site, documents, faults);
      expect.soft([...faults.values()].sort()).toEqual([]);
      if (documents.length >= ENOUGH_VISITS) expectMostToNeedNoRender(unchangedWays);
    },
    TIMEOUT,
  );

  test.runIf(routes.length > 0)(
    'the same holds for the routes of an app',
    async () => {
      const site = await serveAsApp(routes);
      const { faults, unchangedWays, routed } = await editAndRevisit(site, routes, { tabs: 1 });
      if (IS_THOROUGH || faults.size > 0) await expectFreshRendersToAgree(site, routes, faults);
      expect.soft([...faults.values()].sort()).toEqual([]);
      if (routes.length < ENOUGH_VISITS) return;
      expect.soft(routed, 'the pages that the first crawl reached by a route').toBeGreaterThan(0);
      expectMostToNeedNoRender(unchangedWays);
    },
    TIMEOUT,
  );

  test.each(ODDITIES.filter(isChosen))(
    'pages that are drawn on the server are stored as a render gives them, with $name',
    async (oddity) => {
      const { site, paths, editions, oddPath } = await serveTemplate(oddity, seed, PAGES_OF_A_TEMPLATE);
      const options = { seeds: paths, strategy: 'bfs', maxDepth: 0 };
      const copyOf = (crawler) =>
        Object.entries(crawler.pages()).map(([path, { markdown, links }]) => [path, { markdown, links }]);
      const [crawler, reference] = [crawlerOf(site, { tabs: 1 }), crawlerOf(site, { tabs: 1 })];
      const [first, rendered] = await Promise.all([
        crawler.crawl(options),
        reference.crawl({ ...options, ...NO_SHORTCUTS }),
      ]);
      expect(rendered.summary.via.render, 'NO_SHORTCUTS turns every shortcut off').toBe(paths.length);
      expect(reference.pages()[oddPath].markdown).toContain(oddity.shows);
      expect(Object.fromEntries(copyOf(crawler))).toEqual(Object.fromEntries(copyOf(reference)));

      // The last three pages hold the odd one and two that come late enough to be parsed.
      const edited = paths.length - 1 - (lot(seed, oddity.name, 'edited') % 3);
      editions[edited]++;
      const { visits } = await crawler.refresh();
      expect(visits.filter(isNews)).toMatchObject([{ path: paths[edited], outcome: 'changed' }]);
      const { markdown } = reference.pages()[paths[edited]];
      expect(crawler.pages()[paths[edited]].markdown).toBe(markdown.replace('edition 1', 'edition 2'));
      if (!oddity.renders) expect(first.summary.via.parse ?? 0, 'the pages that were parsed').toBeGreaterThan(0);
    },
    TIMEOUT,
  );
});

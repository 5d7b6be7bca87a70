// The work that speed.js times. Each row checks that freshet stored every page whole and reported exactly the edits.
import assert from 'node:assert/strict';
import { MANUAL_KINDS, serveManual } from '../support/apps/manual.js';
import { MAIN, timed } from './timed.js';
import { assertWhole, pagesIn } from './whole-pages.js';
import { ceilingOf, cheerioSeconds, playwrightSeconds } from './yardsticks.js';

export const LATENCY = 30;
const PAGES_ON_A_HOST = 5;

/** Runs freshet on the sites. Each run gives its time, its visits by `via`, and the requests that the sites got. */
function freshetOn(sites, storage) {
  const command = (...words) => timed([MAIN, ...words, '--json', '--storage', storage]);
  const served = (kind) => sites.reduce((sum, { requests }) => sum + requests[kind], 0);
  const run = async (...words) => {
    for (const { requests } of sites) Object.assign(requests, { all: 0, byBrowser: 0, plain: 0 });
    const { seconds, lines } = await command(...words);
    const [requests, loads, plain] = ['all', 'byBrowser', 'plain'].map(served);
    assertWhole(sites, (await command('export')).lines);
    return { pages: pagesIn(sites), seconds, via: lines.at(-1).via, requests, loads, plain, lines };
  };
  return {
    crawl: () => run('crawl', ...sites.map((site) => site.urlOf(0)), '--delay', '0ms'),
    async refresh(editedUrls) {
      const result = await run('refresh', '--all');
      const news = result.lines.filter(({ type, outcome }) => type === 'visit' && outcome !== 'same');
      assert.deepEqual(news.map(({ url }) => url).sort(), editedUrls.toSorted());
      assert.equal(result.lines.at(-1).visited, result.pages);
      return result;
    },
  };
}

const crawlAndRevisit = (kind) =>
  async function* ({ pages = 2000, peerPages, newFolder }) {
    const site = await serveManual(kind, { pages, latency: LATENCY });
    const freshet = freshetOn([site], newFolder());
    const ceiling = await ceilingOf(site);
    const crawl = await freshet.crawl();
    // The peer keeps nothing, so its revisit of a site is one more crawl.
    const peer = peerPages && (await playwrightSeconds([site], peerPages));
    const cheerio = peerPages && kind === 'plain' && (await cheerioSeconds(site, newFolder()));
    yield { work: 'first crawl', ...crawl, peer, cheerio, ceiling };

    const count = Math.ceil(pages / 100);
    const edited = Array.from({ length: count }, (_, place) => Math.floor(((place + 0.5) * pages) / count));
    for (const number of edited) site.editions[number]++;
    yield { work: `revisit, ${count} edited`, ...(await freshet.refresh(edited.map(site.urlOf))), peer, ceiling };
    site.close();
  };

/** Chromium takes the ports of one address for one site, so each host gets an address. macOS has only the first. */
async function* manyHosts({ pages = 500, peerPages, newFolder }) {
  const sites = await Promise.all(
    Array.from({ length: Math.ceil(pages / PAGES_ON_A_HOST) }, (_, host) => {
      const address = `127.0.${Math.floor(host / 250)}.${(host % 250) + 1}`;
      return serveManual('plain', { pages: PAGES_ON_A_HOST, latency: LATENCY, address });
    }),
  );
  const crawl = await freshetOn(sites, newFolder()).crawl();
  const peer = peerPages && (await playwrightSeconds(sites, peerPages));
  yield { work: `first crawl, ${sites.length} hosts`, ...crawl, peer };
  for (const site of sites) site.close();
}

/** `isContent` says whether the edit to what all pages share must be reported for each, or for none. */
const siteWideEdit = (kind, work, edit, isContent) =>
  async function* ({ pages = 500, newFolder }) {
    const site = await serveManual(kind, { pages, latency: LATENCY });
    const freshet = freshetOn([site], newFolder());
    const crawl = await freshet.crawl();
    yield { work: 'first crawl', ...crawl };

    Object.assign(site.shared, edit);
    const edited = isContent ? site.editions.map((_, number) => site.urlOf(number)) : [];
    yield { work, ...(await freshet.refresh(edited)), firstCrawl: crawl.seconds };
    site.close();
  };

const NOTICE = { notice: 'The towpath is closed to cyclists until further notice.' };

export const ROWS = {
  ...Object.fromEntries(MANUAL_KINDS.map((kind) => [kind, crawlAndRevisit(kind)])),
  hosts: manyHosts,
  sentence: siteWideEdit('plain', 'a sentence on every page', NOTICE, true),
  'sentence-react': siteWideEdit('react', 'a sentence on every page', NOTICE, true),
  footer: siteWideEdit('plain', 'a new footer', { footer: 'A manual of rivers, lakes and canals' }, false),
};

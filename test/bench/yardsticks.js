// What freshet's speed is held against: two Crawlee crawlers, and bare requests.
import { fileURLToPath } from 'node:url';
import { Pool } from 'undici';
import { findBrowser } from '../../dist/browser/find-browser.js';
import { timed } from './timed.js';
import { assertWhole, pagesIn } from './whole-pages.js';

const script = (name) => fileURLToPath(new URL(name, import.meta.url));
const CEILING_REQUESTS = 600;

/**
 * The seconds that PlaywrightCrawler takes for the sites. It is run on about `sample` pages, and the others are added at
 * its rate after the first quarter of those. Its start, warm-up and exit are thus counted once, as in a full run.
 */
export async function playwrightSeconds(sites, sample) {
  // Whole sites are sampled, so that first pages of a host are as common as in a full run.
  const sampled = sites.slice(0, Math.ceil(sample / sites[0].editions.length));
  const count = Math.min(sample, pagesIn(sampled));
  const seeds = sampled.map((site) => site.urlOf(0));
  const { seconds, lines, times } = await timed([
    script('peer.js'),
    await findBrowser(),
    sites[0].ready,
    count,
    ...seeds,
  ]);
  assertWhole(sampled, lines, count);
  const steady = times.slice(times.length >> 2);
  const secondsForOne = (steady.at(-1) - steady[0]) / (steady.length - 1);
  return seconds + (pagesIn(sites) - lines.length) * secondsForOne;
}

/** The seconds that CheerioCrawler takes for the whole of a plain site. */
export async function cheerioSeconds(site, folder) {
  const { seconds, lines } = await timed([script('cheerio-peer.js'), folder, site.urlOf(0)]);
  assertWhole([site], lines);
  return seconds;
}

/** The requests a second that six connections get from a site, when nothing is done with the replies. */
export async function ceilingOf(site) {
  const pool = new Pool(site.url, { connections: 6 });
  const ask = async () => (await pool.request({ method: 'GET', path: new URL(site.urlOf(0)).pathname })).body.dump();
  const startedAt = performance.now();
  await Promise.all(Array.from({ length: CEILING_REQUESTS }, ask));
  const seconds = (performance.now() - startedAt) / 1000;
  await pool.close();
  return CEILING_REQUESTS / seconds;
}

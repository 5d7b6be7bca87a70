import type { Failure } from '../../model/failure.js';
import { addressOf } from '../../model/url.js';
import { THREAD_POOL } from '../../reading/thread-pool.js';
import { type Extracted, type ExtractedContent, isContentAt } from '../../visit/results.js';
import type { Visit } from '../../visit/visit.js';
import type { PageLoader } from '../page-loader.js';

/** One of a few links that rotate may well show in two loads in a row, and not on the routed page. */
const LOADS_TO_MISS_A_LINK = 4;

/**
 * Compares a routed page with full loads of it, and makes more of those until it is sure.
 * Returns what the route got wrong, as the end of the sentence "A route …", or undefined if it got nothing wrong.
 */
export async function faultOfRoute(
  routed: ExtractedContent,
  firstLoad: Extracted,
  visit: Visit,
  loader: PageLoader,
): Promise<string | undefined | Failure> {
  const rules = { ...visit.settings.rules, leastWords: 0, leastShare: 0 };
  const loads: ExtractedContent[] = [];
  for (let load: Extracted | Failure = firstLoad; ; load = await loader.loadAndExtract(visit)) {
    if (load.kind === 'failure') return load;
    if (!isContentAt(visit.page.url, load)) return 'showed a page where a full load finds none';
    loads.push(load);
    const input = { rules, stored: routed.content, loads: loads.map(({ content }) => content) };
    const { verdict } = await THREAD_POOL.run('weighLoads', input, visit.deadline.signal);
    if (verdict === 'changed') return 'showed other content';
    if (verdict !== 'same') continue;

    const [shown, ...wanted] = [routed, ...loads].map(metadataOf);
    const lacking = [...(wanted[0] ?? [])].find((one) => !shown?.has(one) && wanted.every((all) => all.has(one)));
    if (lacking === undefined) return undefined;
    if (loads.length >= LOADS_TO_MISS_A_LINK) return `left out "${lacking.slice(0, 100)}"`;
  }
}

function metadataOf({ content, snapshot }: ExtractedContent): Set<string> {
  const links = snapshot.links.flatMap(({ url }) => addressOf(url)?.url ?? []);
  return new Set([content.title, ...snapshot.directives, ...links]);
}

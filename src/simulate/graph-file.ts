import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { PageId } from '../model/page.js';
import { BadLine, pastLimit, readJsonLines } from './json-lines.js';
import type { RecordedGraph } from './recorded-graph.js';

const isUrl = (value: unknown): value is string => typeof value === 'string' && value !== '';

/**
 * Reads lines of `{"url", "links", "title"?}`. URLs are taken as given, and a target without a line has no links.
 * A page's title serves as its text, and as the text of the links to it. The first page is the seed.
 */
export async function readGraphFile(path: string): Promise<RecordedGraph> {
  const ids = new Map<string, PageId>();
  const urls = [''];
  const links = new Map<PageId, PageId[]>();
  const titles = new Map<PageId, string>();
  let linkCount = 0;

  const idOf = (url: string): PageId => {
    const known = ids.get(url);
    if (known) return known;
    if (url.length > LIMITS.urlLength) throw pastLimit(LIMITS.urlLength, 'characters in a URL');
    if (urls.length > LIMITS.graphPages) throw pastLimit(LIMITS.graphPages, 'pages');
    ids.set(url, urls.length);
    return urls.push(url) - 1;
  };
  await readJsonLines(path, ({ url, links: targets, title }) => {
    if (!isUrl(url)) throw new BadLine('it needs a "url", as text');
    if (!Array.isArray(targets) || !targets.every(isUrl)) throw new BadLine('it needs "links", as a list of URLs');
    if (typeof (title ?? '') !== 'string') throw new BadLine('its "title" must be text');
    const page = idOf(url);
    if (links.has(page)) throw new BadLine(`${url.slice(0, 200)} has an earlier line too`);
    linkCount += targets.length;
    if (linkCount > LIMITS.graphLinks) throw pastLimit(LIMITS.graphLinks, 'links');
    links.set(page, [...new Set(targets.filter((target) => target !== url).map(idOf))]);
    if (title) titles.set(page, (title as string).slice(0, LIMITS.topicWordsLength));
  });
  if (links.size === 0) throw new FreshetError('usage', `${path} holds no pages.`);

  const linksOf = (page: PageId): PageId[] => links.get(page) ?? [];
  const textOf = (page: PageId): string => titles.get(page) ?? '';
  return {
    seeds: [1],
    swept: [],
    find: (url) => ids.get(url),
    urlOf: (page) => urls[page] as string,
    linksOf,
    textsOf: (page) => linksOf(page).map(textOf),
    textOf,
  };
}

import fc from 'fast-check';
import { onTestFinished } from 'vitest';
import { resolveSettings } from '../../src/model/settings.js';
import { CrawlOrder } from '../../src/planning/crawl-order.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from './folder.js';

const PAGES = 700;
const WORDS = ['tea', 'leaf', 'car', 'tyre', 'pot', 'road'];
const wordOf = (number) => WORDS[number % WORDS.length];
const urlOf = (number) => `https://h${number % 2}.site${number % 3}.test/${wordOf(number >> 2)}/${number}`;

/** A crawl of a random web with no browser. It writes to the store and tells the frontier as a real visit does. */
export function storedCrawl(strategy, { seed = 1, folder = tempFolder() } = {}) {
  const store = Store.openForWriting(folder);
  onTestFinished(() => store.close());
  const settings = resolveSettings({ strategy, topic: 'tea' });
  const anyLinks = fc.uniqueArray(fc.noBias(fc.nat(PAGES)), { minLength: 2, maxLength: 6 });
  const web = fc.sample(anyLinks, { seed, numRuns: PAGES + 1 });

  const pageFor = (number) => {
    const url = urlOf(number);
    const skipReason = number % 17 === 5 ? 'out-of-scope' : null;
    const stub = { hostId: store.hosts.idFor(url), state: skipReason ? 'skipped' : 'queued', skipReason, depth: 1 };
    return store.pages.find(url) ?? store.pages.add({ url, requestUrl: url }, stub, null);
  };
  const source = { kind: 'sitemap', isGuess: 0, isSeed: 1, isVouched: 0, nesting: 0 };
  store.sources.add({ ...source, url: 'https://site0.test/sitemap.xml', hostId: pageFor(0).hostId });
  for (const number of [0, 1, 2]) store.pages.update(pageFor(number).id, { isSeed: 1 });

  const link = ({ frontier }, page, numbers) => {
    const [targets, texts] = [numbers.map(pageFor), numbers.map(wordOf)];
    store.links.set(
      page.id,
      targets.map(({ id }) => id),
      texts,
      true,
    );
    frontier.visited(page, targets, texts);
  };
  const visitNext = (order) => {
    const id = order.frontier.lease();
    store.pages.update(id, { state: 'ok', visitOrder: store.pages.nextVisitOrder() });
    const page = store.pages.get(id);
    const number = Number(page.url.split('/').at(-1));
    store.excerpts.set(page.url, `${wordOf(number)}\n${web[number].map(wordOf).join(' ')}`);
    link(order, page, web[number]);
    order.frontier.finish(id);
  };
  return {
    store,
    settings,
    link,
    resume(options = {}, changed = {}) {
      const order = new CrawlOrder(store, { ...settings, ...changed }, options);
      order.resume();
      return order;
    },
    visit: (order, count) => store.transaction(() => Array.from({ length: count }, () => visitNext(order))),
    sweep({ frontier }, numbers) {
      for (const page of numbers.map(pageFor)) {
        store.sweeps.add({ page: page.id, afterVisit: store.pages.nextVisitOrder() - 1 }, 1);
        frontier.sweep(page, 'listing');
      }
    },
  };
}

/** Empties a frontier. */
export function queueOf({ frontier }) {
  const pages = [];
  for (let page = frontier.lease(); page !== undefined; page = frontier.lease()) {
    pages.push(page);
    frontier.finish(page);
  }
  return pages;
}

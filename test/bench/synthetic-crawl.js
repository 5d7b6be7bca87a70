// Writes the storage that a crawl of a synthetic web would leave, in bulk and with no browser.
import { HOUR } from '../../dist/model/duration.js';
import { DEFAULT_WATCH_ID } from '../../dist/model/watch.js';
import { Store } from '../../dist/store/store.js';
import { putFirstVersion } from '../support/first-version.js';

const VISITS_PER_TRANSACTION = 5000;

/** Visits that many more queued pages, breadth first. Each gets content, links and `revisits` earlier revisits. */
export function crawlInBulk(folder, web, visits, { revisits = 0 } = {}) {
  const store = Store.openForWriting(folder);
  const ids = new Map();
  const idOf = (url, finder) => {
    if (ids.has(url)) return ids.get(url);
    const stub = {
      hostId: store.hosts.idFor(url),
      state: 'queued',
      skipReason: null,
      depth: (finder?.depth ?? -1) + 1,
    };
    const { id } = store.pages.find(url) ?? store.pages.add({ url, requestUrl: url }, stub, finder?.id ?? null);
    ids.set(url, id);
    return id;
  };
  const visit = (page) => {
    const at = Date.now();
    const [title, text] = web.textAt(page.url).split('\n');
    const links = web.linksAt(page.url);
    const times = { visitedAt: at, checkedAt: at, changedAt: at };
    store.pages.update(page.id, { state: 'ok', title, version: 1, visitOrder: store.pages.nextVisitOrder(), ...times });
    putFirstVersion(store, page.id, { title, text, seenAt: at });
    store.links.set(
      page.id,
      links.map(({ url }) => idOf(url, page)),
      links.map((link) => link.text),
      true,
    );
    for (let left = revisits; left >= 0; left--) {
      const [outcome, interval] = left === revisits ? ['new', null] : [page.id % 7 ? 'same' : 'changed', 240 * HOUR];
      store.visits.add(page.id, { at: at - left * 240 * HOUR, outcome, via: 'render', interval });
    }
  };

  store.watches.addSeed({ watchId: DEFAULT_WATCH_ID, url: web.seed, kind: 'typed' });
  store.pages.update(idOf(web.seed), { isSeed: 1 });
  let id = 0;
  for (let left = visits; left > 0; ) {
    store.transaction(() => {
      for (const end = Math.max(left - VISITS_PER_TRANSACTION, 0); left > end; ) {
        const page = store.pages.get(++id);
        if (page.state !== 'queued') continue;
        visit(page);
        left--;
      }
    });
  }
  store.close();
}

import { addressOf } from '../../dist/model/url.js';
import { Store } from '../../dist/store/store.js';
import { putFirstVersion } from './first-version.js';

const WORDS = 'river bank stone current spring valley flood meadow bridge ferry channel delta'.split(' ');
const DAY = 86_400_000;

function addContent(store, id, title, count) {
  const text = Array.from({ length: 100 }, (_, place) => WORDS[(id * place * place) % 12]).join(' ');
  putFirstVersion(store, id, { title, text, seenAt: Date.now() });
  store.ranks.set(id, { importance: count / (10 * id), linksIn: 0, linksOut: 0 });
}

/** A storage as a crawl of many hosts would leave it, with 1% of its pages failed. */
export function largeStorage(folder, count, { hasContent = false, hosts = 100 } = {}) {
  const store = Store.openForWriting(folder);
  const now = Date.now();
  store.transaction(() => {
    for (let number = 1; number <= count; number++) {
      const title = `The ${WORDS[number % 12]} by the ${WORDS[number % 7]}, part ${number}`;
      const address = addressOf(`https://site${number % hosts}.test/docs/${title.replace(/\W+/g, '-')}`);
      const stub = { hostId: store.hosts.idFor(address.url), state: 'queued', skipReason: null, depth: number % 9 };
      const { id } = store.pages.add(address, stub, null);
      const at = now - DAY + (DAY * number) / count;
      const outcome =
        number % 100 === 0
          ? { state: 'failed', detail: 'HTTP 500' }
          : { state: 'ok', title, version: 1, checkedAt: at, changedAt: at, changeRate: 1 / (30 * DAY) };
      store.pages.update(id, { ...outcome, visitOrder: number, visitedAt: at, nextVisitAt: at + DAY });
      if (hasContent) addContent(store, id, title, count);
    }
  });
  store.close();
  return folder;
}

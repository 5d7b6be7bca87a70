import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addressOf } from '../../dist/model/url.js';
import { Store } from '../../dist/store/store.js';

const WORDS = 'river bank stone current spring valley flood meadow bridge ferry channel delta'.split(' ');
const DAY = 86_400_000;

/** A storage as a crawl of 100 hosts would leave it, with 1% of its pages failed. */
export function largeStorage(count) {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
  const store = Store.openForWriting(folder);
  const now = Date.now();
  store.transaction(() => {
    for (let number = 1; number <= count; number++) {
      const title = `The ${WORDS[number % 12]} by the ${WORDS[number % 7]}, part ${number}`;
      const address = addressOf(`https://site${number % 100}.test/docs/${title.replace(/\W+/g, '-')}`);
      const stub = { hostId: store.hosts.idFor(address.url), state: 'queued', skipReason: null, depth: number % 9 };
      const { id } = store.pages.add(address, stub, null);
      const at = now - DAY + (DAY * number) / count;
      const outcome =
        number % 100 === 0
          ? { state: 'failed', detail: 'HTTP 500' }
          : { state: 'ok', title, version: 1, checkedAt: at, changedAt: at, changeRate: 1 / (30 * DAY) };
      store.pages.update(id, { ...outcome, visitOrder: number, visitedAt: at, nextVisitAt: at + DAY });
    }
  });
  store.close();
  return folder;
}

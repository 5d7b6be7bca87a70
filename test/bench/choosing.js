import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY } from '../../dist/model/duration.js';
import { HELD_BY_DEFAULT } from '../../dist/model/watch.js';
import { Store } from '../../dist/store/store.js';

/** How long a watch's query for the next thousandth of its pages takes, on a store on disk with half of them due. */
export function choosingTimes(pages) {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
  const store = Store.openForWriting(folder);
  try {
    const hostId = store.hosts.idFor('https://site.test/');
    store.transaction(() => {
      for (let n = 0; n < pages; n++) {
        const url = `https://site.test/${n}`;
        const { id } = store.pages.add(
          { url, requestUrl: url },
          { hostId, state: 'ok', skipReason: null, depth: 1 },
          null,
        );
        store.pages.update(id, { nextVisitAt: 1 + Math.floor(((n * 0.618_033_988_75) % 1) * 2 * DAY) });
      }
    });
    let cursor = { at: 0, id: 0 };
    const times = Array.from({ length: 100 }, () => {
      const start = performance.now();
      cursor = store.schedule.dueAfter(HELD_BY_DEFAULT, cursor, DAY, pages / 1000).at(-1);
      store.schedule.dueByRule(DAY);
      return performance.now() - start;
    }).sort((a, b) => a - b);
    return { median: times[50], longest: times.at(-1) };
  } finally {
    store.close();
    rmSync(folder, { recursive: true });
  }
}

// A generated site whose pages are edited at rates that have nothing to do with what people search for.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY } from '../../dist/model/duration.js';
import { phrasesOf, SEEN_RESULTS } from '../../dist/model/search.js';
import { Impacts } from '../../dist/record/impacts.js';
import { revisitRun } from '../../dist/simulate/revisit-run.js';
import { Store } from '../../dist/store/store.js';

const [PAGES, WORDS, DAYS] = [1000, 60, 365];
const QUERIES = [
  'tide table',
  'lock hours',
  'mooring fees',
  'engine repair',
  'river map',
  'boat hire',
  'flood warning',
  'fishing permit',
];

function generate() {
  let state = 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return Array.from({ length: PAGES }, (_, n) => {
    // Two pages in five are about some query, and an edit moves how much.
    const subject = random() < 0.4 ? QUERIES[Math.floor(random() * QUERIES.length)] : undefined;
    const focus = 0.02 + 0.2 * random();
    const word = () => (subject && random() < focus ? subject : `w${Math.floor(5000 * random() ** 2)}`);
    const rate = Math.exp(4 * random()) / (200 * DAY);
    const [changes, texts] = [[], [Array.from({ length: WORDS }, word)]];
    const gap = () => -Math.log(random()) / rate;
    for (let at = gap(); at < DAYS * DAY; at += gap()) {
      changes.push(Math.ceil(at));
      texts.push(texts.at(-1).map((old) => (random() < 0.3 ? word() : old)));
    }
    return { url: `https://site.test/${n}`, created: 0, deleted: Infinity, bytes: 0, changes, texts };
  });
}

/** Runs a policy at a budget of seven days, with the real index and the real measure of impact. */
export function searchStaleness(policy) {
  const trace = generate();
  const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
  const store = Store.openForWriting(folder);
  const impacts = new Impacts(store, () => ({ policy, queries: QUERIES }));
  const [seen, measured] = [trace.map(() => 0), trace.map(() => [])];
  const versionAt = (page, at) => trace[page].changes.findLastIndex((change) => change <= at) + 1;
  const index = (page) =>
    store.search.set(page + 1, { title: '', blocks: [{ text: trace[page].texts[seen[page]].join(' ') }] });
  const sums = { visits: 0, stale: 0, all: 0 };
  const sample = (at) => {
    for (const query of QUERIES)
      store.search.find(phrasesOf(query), SEEN_RESULTS).forEach(({ page }, place) => {
        sums.all += 1 / Math.log2(place + 2);
        if (seen[page - 1] < versionAt(page - 1, at)) sums.stale += 1 / Math.log2(place + 2);
      });
  };
  store.transaction(() => {
    const hostId = store.hosts.idFor(trace[0].url);
    trace.forEach(({ url }, page) => {
      store.pages.add({ url, requestUrl: url }, { hostId, state: 'ok', skipReason: null, depth: 1 }, null);
      index(page);
    });
    let sampleAt = DAY / 2;
    const impactsOf = (page) => measured[page].slice(-20);
    for (const { page, at } of revisitRun(trace, { policy, every: 7 * DAY, until: DAYS * DAY }, { impactsOf })) {
      for (; sampleAt < at; sampleAt += DAY) sample(sampleAt);
      sums.visits++;
      if (versionAt(page, at) === seen[page]) continue;
      const impact = impacts.measure({ id: page + 1, title: '' });
      seen[page] = versionAt(page, at);
      index(page);
      if (impact) measured[page].push(impact());
    }
  });
  store.close();
  rmSync(folder, { recursive: true });
  return { visits: sums.visits, staleness: sums.stale / sums.all };
}

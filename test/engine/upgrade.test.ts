import { expect, test } from 'vitest';
import { extract } from '../../src/content/extract.js';
import { extractorKey } from '../../src/content/extractor-key.js';
import { asFirstCaptured } from '../../src/content/first-capture.js';
import { readChunks } from '../../src/index.js';
import { NO_RULES } from '../../src/model/rules.js';
import { readDiff, readVersion } from '../../src/queries/queries.js';
import { pack } from '../../src/store/packing.js';
import { Store } from '../../src/store/store.js';
import { crawlerOf } from '../support/crawler.js';
import { page, serve } from '../support/serve.js';

/** Leaves each page as freshet 0.1 stored it: read from the first capture, under a key without a version. */
function downgrade(storage, urls) {
  const store = Store.openForWriting(storage);
  for (const { id } of urls.map((url) => store.pages.find(url))) {
    const snapshot = asFirstCaptured(store.snapshots.get(id));
    const extractor = extractorKey(NO_RULES).split(' ')[1];
    store.versions.put(id, { number: 1, seenAt: 0, extractor, content: extract(snapshot, NO_RULES) });
    store.snapshots.start(id, { packed: pack(snapshot), capture: 1, rules: null, waitFor: null, steps: null });
    store.inputs.forget(id);
  }
  store.close();
}

test('what only the newer capture sees is taken in without a report, and no edit is missed meanwhile', async () => {
  const state = { days: 30, answer: 'Yes', loads: 0, isHydrated: false };
  const guide = (title, days, extra = '') =>
    page(
      title,
      `<p>Returns are free for ${days} days.</p><h2 id="faq">Questions</h2>
      <details><summary>Is it safe?</summary><div style="display: none">${state.answer}, it is.</div></details>
      <p>It holds 10<span style="vertical-align: super">6</span> drops.</p>${extra}`,
    );
  // A script that folds a box may or may not have run when the snapshot is taken.
  const fold = (isFolded) =>
    `<details><summary>More</summary><div style="${isFolded ? 'display: none' : ''}">It ships flat.</div></details>`;
  const site = await serve({
    '/quiet': () => guide('Quiet', 30),
    '/noisy': () => guide('Noisy', 30, `<p>Request ${7919 * ++state.loads}x</p>`),
    '/folds': () => guide('Folds', 30, fold(state.isHydrated) + fold(!state.isHydrated)),
    '/edited': () => guide('Edited', state.days),
  });
  const paths = ['/quiet', '/noisy', '/folds', '/edited'];
  const { storage, ...crawler } = crawlerOf(site);
  const chunksOf = async (path) => {
    const chunks = [];
    for await (const { url, id, hash } of readChunks({ storage })) if (url.endsWith(path)) chunks.push({ id, hash });
    return chunks;
  };
  await crawler.crawl({ seeds: paths });
  downgrade(
    storage,
    paths.map((path) => site.url + path),
  );
  const [before, chunks] = [crawler.pages()['/quiet'].markdown, await chunksOf('/quiet')];
  expect(before).toMatch(/safe\?\s+It holds 106 drops/);

  Object.assign(state, { days: 14, isHydrated: true });
  const { outcomes, visits } = await crawler.refresh();
  expect(outcomes).toEqual({ '/quiet': 'same', '/noisy': 'same', '/folds': 'same', '/edited': 'changed' });
  const oneWord = { wordsAdded: 1, wordsRemoved: 1 };
  expect(visits.find(({ diff }) => diff).diff).toMatchObject(oneWord);
  for (const path of paths) expect(crawler.pages()[path].text).toMatch(/Yes, it is.*10⁶/s);
  expect([readVersion(storage, `${site.url}/quiet`, 1).markdown, await chunksOf('/quiet')]).toEqual([before, chunks]);

  state.answer = 'No';
  expect((await crawler.refresh()).visits).toMatchObject(paths.map(() => ({ diff: oneWord })));
  expect(await chunksOf('/quiet')).not.toEqual(chunks);
  expect(readDiff(storage, `${site.url}/edited`, { from: 1, to: 3 })).toMatchObject(oneWord);
});

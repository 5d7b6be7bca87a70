import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Frontier } from '../../src/frontier/frontier.js';
import { addressOf } from '../../src/model/url.js';
import { dfs } from '../../src/order/dfs.js';
import { Depths } from '../../src/record/depths.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from '../support/folder.js';
import { intakeOf } from '../support/intake.js';
import { anyGraph } from '../support/order.js';

test('depths end as the shortest ways, whether the moves were made at once or left for a later run', () => {
  const store = Store.openForWriting(tempFolder());
  onTestFinished(() => store.close());
  let sites = 0;
  let timesLeft = 0;
  fc.assert(
    fc.property(anyGraph, fc.constantFrom(0, 1000), (graph, movesAtStart) => {
      const site = `https://site${sites++}.test/`;
      const frontier = new Frontier(dfs);
      const { watches, intake } = intakeOf(store, frontier, new Depths(store, movesAtStart));
      frontier.seed(intake.addSeed(watches.default, addressOf(site + 1)));
      for (let id = frontier.lease(); id !== undefined; id = frontier.lease()) {
        store.pages.update(id, { state: 'ok' });
        const page = store.pages.get(id);
        const links = graph[page.url.replace(site, '')].map((target) => ({ url: site + target, text: '' }));
        intake.addLinks(page, links, { follow: true });
        frontier.finish(id);
      }
      if (store.notes.get('depths are stale')) timesLeft++;
      new Depths(store).settle();

      const shortest = new Map([[1, 0]]);
      for (const [page, depth] of shortest)
        for (const target of graph[page]) if (!shortest.has(target)) shortest.set(target, depth + 1);
      for (const [number, depth] of shortest) {
        const page = store.pages.get(store.pages.find(site + number).id);
        expect([page.depth, page.foundOn ? store.pages.get(page.foundOn).depth : -1]).toEqual([depth, depth - 1]);
      }
    }),
    { numRuns: 60 },
  );
  expect(timesLeft).toBeGreaterThan(0);
});

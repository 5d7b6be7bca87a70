import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Frontier } from '../../src/frontier/frontier.js';
import { addressOf } from '../../src/model/url.js';
import { dfs } from '../../src/order/dfs.js';
import { Depths } from '../../src/record/depths.js';
import { deletePages, releaseWatch } from '../../src/record/release.js';
import { rescope } from '../../src/record/rescope.js';
import { SettingsFile } from '../../src/store/settings-file.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from '../support/folder.js';
import { intakeOf } from '../support/intake.js';

const URLS = ['a', 'b'].flatMap((host) =>
  ['x/', 'x/1', 'x/2', 'y/', 'y/1'].map((path) => `https://${host}.test/${path}`),
);
const url = fc.constantFrom(...URLS);
const web = fc.record(Object.fromEntries(URLS.map((from) => [from, fc.uniqueArray(url, { maxLength: 3 })])));
const watch = fc.record(
  {
    seeds: url.map((seed) => [seed]),
    scope: fc.constantFrom('page', 'prefix', 'host', 'any'),
    maxDepth: fc.integer({ min: 0, max: 2 }),
    exclude: fc.constant('*/1'),
  },
  { requiredKeys: ['seeds', 'scope'] },
);

/** What a breadth-first crawl of this watch alone would find. */
function foundAlone(links, { seeds: [seed], scope, maxDepth = Infinity, exclude }) {
  const start = { page: seed, prefix: seed.replace(/\d$/, '$&/'), host: `${new URL(seed).origin}/`, any: '' }[scope];
  const accepts = (target) => scope !== 'page' && target.startsWith(start) && !(exclude && target.endsWith('/1'));
  const depths = new Map([[seed, 0]]);
  for (const [from, depth] of depths)
    for (const target of links[from])
      if (!depths.has(target) && depth < maxDepth && accepts(target)) depths.set(target, depth + 1);
  return [...depths.keys()].sort();
}

test('each watch holds what its own crawl would find, whenever it was added, and whichever other is deleted', () => {
  fc.assert(
    fc.property(web, fc.array(fc.tuple(watch, fc.nat(6)), { minLength: 2, maxLength: 4 }), (links, plan) => {
      const store = Store.openForWriting(tempFolder());
      const listed = plan.map(([settings], index) => ({ ...settings, name: `w${index}` }));
      new SettingsFile(store.folder).write({ watches: listed });
      const frontier = new Frontier(dfs);
      const { watches, holdings, intake } = intakeOf(store, frontier, new Depths(store));
      const visit = (most) => {
        for (let visits = 0; visits < most; visits++) {
          const id = frontier.lease();
          if (id === undefined) return;
          store.pages.update(id, { state: 'ok', visitOrder: store.pages.nextVisitOrder() });
          const page = store.pages.get(id);
          intake.addLinks(
            page,
            links[page.url].map((target) => ({ url: target, text: '' })),
            { follow: true },
          );
          frontier.finish(id);
        }
      };
      const heldBy = (name) =>
        store.pages
          .idsAmong(store.watches.pagesOf(name))
          .map((id) => store.pages.urlOf(id))
          .sort();

      store.transaction(() => {
        for (const [index, [{ seeds }, visitsAfter]] of plan.entries()) {
          const added = watches.all[index + 1];
          frontier.seed(intake.addSeed(added, addressOf(seeds[0])));
          rescope(added, false, { store, holdings, intake, onQueued: (page) => frontier.queue(page) });
          visit(visitsAfter);
        }
        visit(Infinity);
      });
      for (const one of listed) expect(heldBy(one.name)).toEqual(foundAlone(links, one));

      deletePages(store, releaseWatch(store, watches.all[1].id));
      const rest = listed.slice(1);
      for (const one of rest) expect(heldBy(one.name)).toEqual(foundAlone(links, one));
      const stored = [...store.pages.visited()];
      expect(stored.map((page) => page.url).sort()).toEqual(
        [...new Set(rest.flatMap((one) => foundAlone(links, one)))].sort(),
      );
      for (const page of stored) expect(store.links.from(page.id).map((target) => target.url)).toEqual(links[page.url]);
      store.close();
    }),
    { numRuns: 30 },
  );
});

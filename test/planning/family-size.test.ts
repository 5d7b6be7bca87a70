import { expect, onTestFinished, test } from 'vitest';
import { familyText } from '../../src/planning/family-size.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from '../support/folder.js';

function watching(urls) {
  const store = Store.openForWriting(tempFolder());
  onTestFinished(() => store.close());
  store.transaction(() => {
    for (const url of urls) {
      const stub = { hostId: store.hosts.idFor(url), state: 'ok', skipReason: null, depth: 1 };
      store.pages.update(store.pages.add({ url, requestUrl: url }, stub, null).id, { nextVisitAt: 1 });
    }
  });
  return store;
}

test("a page's group is the narrowest in which it has a neighbour", () => {
  const groups = {
    'https://a.test/': 'a.test, of 8 pages',
    'https://www.a.test/about': 'a.test, of 8 pages',
    'https://a.test/docs/part1': 'a.test/docs/part*, of 2 pages',
    'http://a.test/docs/part2': 'a.test/docs/part*, of 2 pages',
    'https://a.test/docs/partners': 'a.test/docs/, of 4 pages',
    'https://a.test/docs?page=2': 'a.test/docs/, of 4 pages',
    'https://a.test/#/shop/1': 'a.test/shop/, of 2 pages',
    'https://a.test/#/shop/2': 'a.test/shop/, of 2 pages',
    'https://b.test/alone': undefined,
  };
  const store = watching(Object.keys(groups));
  expect(Object.keys(groups).map((url) => familyText(store, url))).toEqual(Object.values(groups));
});

test('the size of a large group is estimated, and said to be', () => {
  const store = watching(Array.from({ length: 2100 }, (_, number) => `https://a.test/item/${number}`));
  expect(familyText(store, 'https://a.test/item/7')).toBe('a.test/item/, of about 2100 pages');
});

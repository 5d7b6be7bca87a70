import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { addressOf } from '../../src/model/url.js';
import { searchIn } from '../../src/queries/search.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from '../support/folder.js';
import { paragraphs } from '../support/snapshot.js';

function indexOf(pages) {
  const store = Store.openForWriting(tempFolder());
  onTestFinished(() => store.close());
  for (const [name, [title, text]] of Object.entries(pages)) {
    const address = addressOf(`https://a.test/${name}`);
    const { id } = store.pages.add(
      address,
      { hostId: store.hosts.idFor(address.url), state: 'ok', skipReason: null, depth: 0 },
      null,
    );
    store.versions.put(id, { number: 1, seenAt: 0, extractor: '', content: { title, blocks: paragraphs(text) } });
  }
  return { store, find: (query) => searchIn(store, query, 10).map(({ url }) => url.split('/').at(-1)) };
}

const PAGES = {
  locks: ['Locks', 'Boats pass at dawn. The café opens later.'],
  weir: ['The weir', 'It is near the locks, where a boat may not pass.'],
  zh: ['船闸', '船闸在冬季停止开放，请提前联系管理员。'],
  other: ['Maps', 'Charts of the C++ estuary, 理发员 and more.'],
};

test.each([
  ['lock', ['locks', 'weir']],
  ['BOATING dawn', ['locks']],
  ['"boats pass"', ['locks']],
  ['cafe', ['locks']],
  ['dawn zeppelin', ['locks']],
  ['管理员', ['zh']],
  ['冬季开放', ['zh']],
  ['C++', ['other']],
  ['NOT', ['weir']],
  ['zeppelin', []],
])('"%s" finds %j', (query, names) => {
  expect(indexOf(PAGES).find(query)).toEqual(names);
});

test('any text is a query', () => {
  const { find } = indexOf(PAGES);
  const pieces = fc.constantFrom(
    '"',
    '*',
    '(',
    ')',
    ' AND ',
    'NEAR',
    'title:',
    '^',
    '-',
    "'",
    '\0',
    '\u0301',
    '\ud800',
    '船',
    'lock',
    ' ',
  );
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: pieces })), (query) =>
      Array.isArray(find(query)),
    ),
  );
});

test('importance parts pages that match alike, and a removed page is not found', () => {
  const { store, find } = indexOf({ ...PAGES, one: ['A', 'Rope.'], two: ['B', 'Rope.'] });
  store.ranks.set(6, { importance: 3, linksIn: 9, linksOut: 0 });
  expect(find('rope')).toEqual(['two', 'one']);
  store.pages.update(6, { state: 'gone' });
  expect(find('rope')).toEqual(['one']);
});

test('a snippet shows where most of the words stand together', () => {
  const filler = 'Other words go here. '.repeat(20);
  const { store } = indexOf({ long: ['Long', `A boat. ${filler}Boats at dawn 和管理员. ${filler}`] });
  const [{ snippet, marks }] = searchIn(store, 'boat dawn 管理', 1);
  expect(snippet).toMatch(/^….*…$/);
  expect(marks.map((mark) => snippet.slice(...mark))).toEqual(['Boats', 'dawn', '管理']);
});

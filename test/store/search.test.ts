import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { addressOf } from '../../src/model/url.js';
import { searchIn } from '../../src/queries/search.js';
import { Database } from '../../src/store/database.js';
import { MIGRATIONS } from '../../src/store/migrations.js';
import { pack } from '../../src/store/packing.js';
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

const LANGUAGES = {
  book: ['', 'यह किताब नई है'],
  scribe: ['', 'वह कातिब है'],
  rice: ['', 'ฉันกินข้าวและน้ำ'],
  news: ['', 'ฉันอ่านข่าว'],
  greek: ['', 'Ο καφές στην Αθήνα'],
  polish: ['', 'Łódź i żółw'],
  viet: ['', 'Đường phố Việt Nam'],
  arabic: ['', 'كَتَبَ'],
  other: ['', '❤️Straße мой'],
};

test.each([
  ['किताब', 'book'],
  ['कातिब', 'scribe'],
  ['ข้าว', 'rice'],
  ['น้ำ', 'rice'],
  ['ข่าว', 'news'],
  ['ΚΑΦΕΣ', 'greek'],
  ['αθηνα', 'greek'],
  ['lodz', 'polish'],
  ['ŻÓŁW', 'polish'],
  ['duong', 'viet'],
  ['كتب', 'arabic'],
  ['strasse', 'other'],
])('"%s" finds only the page %s, and is marked in its snippet', (query, name) => {
  const results = searchIn(indexOf(LANGUAGES).store, query, 10);
  expect(results.map(({ url, marks }) => [url, marks.length])).toEqual([[`https://a.test/${name}`, 1]]);
});

test("the release's index is rebuilt when its storage is first read", () => {
  const folder = tempFolder();
  const old = new Database(join(folder, 'freshet.db'), { readOnly: false });
  old.migrate(MIGRATIONS.slice(0, 1));
  old.run('PRAGMA foreign_keys = OFF');
  for (const [number, text] of ['Kraków', 'Łódź किताब'].entries()) {
    const content = pack({ title: '', blocks: paragraphs(text) });
    old.put('versions', { pageId: 7, number: number + 1, seenAt: 0, extractor: '', content });
  }
  old.close();
  const store = Store.openForReading(folder);
  onTestFinished(() => store.close());
  expect(['lodz', 'किताब', 'कातिब', 'krakow'].filter((word) => store.search.hasAll(7, [word]))).toEqual([
    'lodz',
    'किताब',
  ]);
});

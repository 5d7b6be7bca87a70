import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressOf } from '../../src/model/url.js';
import { rebase } from '../../src/reading/history-tasks.js';
import { deltaOf, patched, staysWhole } from '../../src/store/deltas.js';
import { pack } from '../../src/store/packing.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from '../support/folder.js';
import { paragraphs } from '../support/snapshot.js';

const addPage = (store, url) =>
  store.pages.add(addressOf(url), { hostId: store.hosts.idFor(url), state: 'ok', skipReason: null, depth: 0 }, null).id;

test('a delta gives back the very text that it was made from', () => {
  const box = fc.array(fc.oneof(fc.integer(), fc.maxSafeInteger()), { minLength: 4, maxLength: 4 });
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('"box":[1,2,3,4]', '"box":{1,2,', '\ud800'));
  const json = fc
    .array(fc.oneof(fc.record({ box, text }), fc.dictionary(text, text)))
    .map((one) => JSON.stringify(one));
  fc.assert(fc.property(json, json, (base, target) => patched(base, deltaOf(base, target)) === target));
});

test('a line more at the top, which moves every box below it, makes a small delta', () => {
  const tops = fc.sample(fc.integer({ min: 0, max: 50_000 }), 3000);
  const snapshot = (shift) => JSON.stringify(tops.map((top, n) => ({ box: [0, top + shift, 600, 20], text: `${n}` })));
  expect(deltaOf(snapshot(0), snapshot(24)).length).toBeLessThan(300);
});

test('every version and its snapshot read back as stored, across a whole one and after the oldest are dropped', () => {
  const store = Store.openForWriting(tempFolder());
  const id = addPage(store, 'https://a.test/');
  const contentAt = (number) => ({ title: 'Log', blocks: paragraphs('The same old text.', `Entry ${number}`) });
  const snapshotAt = (number, ad = '') => ({
    body: { tag: 'body', box: [0, number, 9, 9], children: [`Entry ${number}`, ad] },
  });
  const replaceBaseline = (version, snapshot, isReplaced) => {
    const { packed: baseline, original } = store.snapshots.latest(id, version);
    const packed = pack(snapshot);
    const kept = rebase({ baseline, original, onto: isReplaced && staysWhole(version) ? undefined : packed });
    store.snapshots.advance(id, { packed, capture: 2, rules: '', waitFor: null, steps: null }, version, kept);
  };
  const LATEST = 140;
  store.snapshots.start(id, { packed: pack(snapshotAt(1)) });
  for (let number = 1; number <= LATEST; number++) {
    store.versions.put(id, { number, seenAt: number, extractor: 'a', content: contentAt(number) });
    if (number > 1) replaceBaseline(number - 1, snapshotAt(number), true);
    if (number % 2 === 0) replaceBaseline(number, snapshotAt(number, 'another ad'), false);
    if (number % 3 === 0) store.versions.setView(id, { number, extractor: 'b', content: contentAt(-number) });
  }
  const expectKept = (count) => {
    const numbers = Array.from({ length: count }, (_, back) => LATEST - back);
    const snapshots = [...store.snapshots.history(id, LATEST)].map(([number, read]) => [number, read()]);
    expect(snapshots).toEqual(numbers.map((number) => [number, snapshotAt(number)]));
    for (const number of numbers) {
      expect(store.versions.get(id, number)).toMatchObject({ extractor: 'a', content: contentAt(number) });
      expect(store.versions.view(id, number).content).toEqual(contentAt(number % 3 === 0 ? -number : number));
    }
    expect(store.versions.get(id, LATEST - count)).toBeUndefined();
  };
  expectKept(LATEST);
  store.versions.keepLatest(20);
  expectKept(20);
  store.close();
});

test("a one-word edit takes less than 3 KB of the database, the search index's share included", () => {
  const store = Store.openForWriting(tempFolder());
  const words = fc.sample(fc.stringMatching(/^[a-z]{5,9}$/), 4000);
  const ids = Array.from({ length: 20 }, (_, number) => addPage(store, `https://a.test/${number}`));
  const put = (id, number) => {
    words[(97 * number) % words.length] = `edit${number}`;
    const lines = Array.from({ length: 80 }, (_, line) => words.slice(50 * line, 50 * line + 50).join(' '));
    const version = { number, seenAt: number, extractor: '', content: { title: '', blocks: paragraphs(...lines) } };
    store.transaction(() => store.versions.put(id, version));
  };
  const bytes = () => store.db.value('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size');
  for (const id of ids) put(id, 1);
  const before = bytes();
  for (const number of [2, 3, 4]) for (const id of ids) put(id, number);
  expect((bytes() - before) / (3 * ids.length)).toBeLessThan(3000);
  expect(store.search.find(['edit4'], 100)).toHaveLength(ids.length);
  store.close();
});

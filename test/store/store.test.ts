import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addressOf } from '../../src/model/url.js';
import { Database } from '../../src/store/database.js';
import { MIGRATIONS } from '../../src/store/migrations.js';
import { SettingsFile } from '../../src/store/settings-file.js';
import { explainStorageError } from '../../src/store/storage-error.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from '../support/folder.js';

const addPage = (store, url) =>
  store.pages.add(
    addressOf(url),
    { hostId: store.hosts.idFor(url), state: 'queued', skipReason: null, depth: 0 },
    null,
  );
const openDatabase = (folder) => new Database(join(folder, 'freshet.db'), { readOnly: false });

test('a second writer is refused until the first closes, while readers see what is committed', () => {
  const folder = tempFolder();
  const writer = Store.openForWriting(folder);
  addPage(writer, 'https://a.test/1');
  expect(() => Store.openForWriting(folder)).toThrow('in use by another crawl');
  writer.transaction(() => {
    addPage(writer, 'https://a.test/2');
    const reader = Store.openForReading(folder);
    expect(reader.stats.pages().pages.queued).toBe(1);
    reader.close();
  });
  writer.close();
  Store.openForWriting(folder).close();
});

test('a transaction that fails leaves nothing', () => {
  const store = Store.openForWriting(tempFolder());
  expect(() =>
    store.transaction(() => [addPage(store, 'https://a.test/'), addPage(store, 'https://a.test/')]),
  ).toThrow();
  expect(store.pages.find('https://a.test/')).toBeUndefined();
  store.close();
});

test('after a failed transaction, the ids that it gave out are forgotten, and the others are cached again', () => {
  const store = Store.openForWriting(tempFolder());
  onTestFinished(() => store.close());
  const [kept, lost] = [[[7, null]], [[8, null]]];
  const keptId = store.holders.idOf(kept);
  let lostId = 0;
  expect(() =>
    store.transaction(() => {
      lostId = store.holders.idOf(lost);
      store.hosts.idFor('https://lost.test/');
      store.hosts.find('lost.test');
      throw new Error('the disk is full');
    }),
  ).toThrow('the disk is full');
  expect([store.holders.holdings(lostId), store.holders.of(8), store.hosts.find('lost.test')]).toEqual([
    [],
    [],
    undefined,
  ]);

  const statements = ['run', 'all'].map((method) => vi.spyOn(store.db, method));
  expect(store.holders.idOf(kept)).toBe(keptId);
  expect(statements.flatMap(({ mock }) => mock.calls)).toEqual([]);
});

test('a later migration keeps what is stored, and one that fails changes nothing', () => {
  const folder = tempFolder();
  const store = Store.openForWriting(folder);
  addPage(store, 'https://a.test/');
  store.close();
  const db = openDatabase(folder);
  const step = "ALTER TABLE pages ADD COLUMN extra TEXT DEFAULT 'x'";
  expect(() => db.migrate([...MIGRATIONS, `${step}; NONSENSE`])).toThrow();
  expect(db.schemaVersion()).toBe(MIGRATIONS.length);
  db.migrate([...MIGRATIONS, step]);
  expect(db.all('SELECT url, extra FROM pages')).toEqual([{ url: 'https://a.test/', extra: 'x' }]);
  db.close();
});

test.each([
  ['PRAGMA user_version = 999', 'newer version of freshet'],
  ['CREATE TABLE other (x)', 'not a freshet database'],
])('a database made by "%s" is refused and left as it is', (sql, message) => {
  const folder = tempFolder();
  const db = openDatabase(folder);
  db.run(sql);
  db.close();
  const before = readFileSync(db.path);
  expect(() => Store.openForWriting(folder)).toThrow(message);
  expect(() => Store.openForReading(folder)).toThrow(message);
  expect(readFileSync(db.path)).toEqual(before);
});

test('a damaged database is named as such', () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'freshet.db'), 'no database at all'.repeat(100));
  expect(() => Store.openForWriting(folder)).toThrow('its database is damaged');
});

test('a full disk is named as such', () => {
  const db = openDatabase(tempFolder());
  db.run('CREATE TABLE filler (x)');
  db.get('PRAGMA max_page_count = 3');
  expect(() => {
    try {
      db.transaction(() => db.run('INSERT INTO filler VALUES (zeroblob(100000))'));
    } catch (error) {
      throw explainStorageError(error, 'here');
    }
  }).toThrow('Cannot use the storage at here: the disk is full.');
  db.close();
});

test('settings that were edited in a Windows editor are read, and a mistake in them is named', () => {
  const folder = join(tempFolder(), 'storage');
  mkdirSync(folder);
  const read = (text) => {
    writeFileSync(join(folder, 'settings.json'), text);
    return new SettingsFile(folder).read();
  };
  expect(read('\uFEFF{\r\n"delay": "1s"\r\n}\r\n')).toEqual({ delay: '1s' });
  expect(() => read('{"delay": 1}')).toThrow(/"delay" in .*settings.json must be a duration/);
  expect(() => read('{"delay"')).toThrow('is not valid JSON');
});

test('the log is copied into the database while the writer goes on, and all of it when it closes', async () => {
  const folder = tempFolder();
  const store = Store.openForWriting(folder);
  const sizeOf = () => statSync(join(folder, 'freshet.db')).size;
  const empty = sizeOf();
  // Far too few for the writer's own checkpoint.
  for (let n = 0; n < 300; n++) store.transaction(() => addPage(store, `https://a.test/${n}`));
  await expect.poll(sizeOf, { timeout: 20_000 }).toBeGreaterThan(empty);
  addPage(store, 'https://a.test/last');
  store.close();
  const copy = tempFolder();
  copyFileSync(join(folder, 'freshet.db'), join(copy, 'freshet.db'));
  const reader = Store.openForReading(copy);
  expect(reader.stats.pages().pages.queued).toBe(301);
  reader.close();
});

test('the seeds follow what is stored, also after a transaction that failed', () => {
  const store = Store.openForWriting(tempFolder());
  const seeds = () => store.pages.seeds().map(({ id }) => id);
  const addSeed = (url) => store.pages.update(addPage(store, url).id, { isSeed: 1 });
  expect(seeds()).toEqual([]);
  addSeed('https://a.test/');
  expect(seeds()).toEqual([1]);
  expect(() => store.transaction(() => [addSeed('https://b.test/'), seeds(), addSeed('https://b.test/')])).toThrow();
  addPage(store, 'https://c.test/');
  expect(seeds()).toEqual([1]);
  store.close();
});

test('pages that are added together get the ids and the rows that they would get one by one', () => {
  const store = Store.openForWriting(tempFolder());
  const finder = addPage(store, 'https://a.test/');
  const pages = [
    { ...addressOf('https://a.test/?b=1&a=2'), hostId: finder.hostId, state: 'queued', skipReason: null, holders: 1 },
    { ...addressOf('https://a.test/"1"'), hostId: finder.hostId, state: 'skipped', skipReason: 'excluded', holders: 0 },
  ];
  const shared = { depth: 1, foundOn: finder.id, isVouched: 1 };
  const added = store.pages.addAll(pages, shared);
  expect(added.map(({ id }) => store.pages.get(id))).toMatchObject(pages.map((page) => ({ ...page, ...shared })));
  expect(store.pages.findAll(pages.map(({ url }) => url))).toEqual(added);
  store.close();
});

test('a failed transaction leaves no host, trouble or search text behind, though they are kept in memory', () => {
  const store = Store.openForWriting(tempFolder());
  const { id, hostId } = addPage(store, 'https://a.test/');
  store.pages.update(id, { state: 'ok' });
  const failing = () => {
    for (const path of ['1', '2']) addPage(store, `https://b.test/${path}`);
    store.hosts.setTrouble(hostId, 'no answer');
    store.search.set(id, { title: 'Oolong', blocks: [] });
    throw new Error('the disk is full');
  };
  expect(() => store.transaction(failing)).toThrow('the disk is full');
  expect([store.hosts.find('b.test'), store.search.find(['oolong'], 1)]).toEqual([undefined, []]);
  store.hosts.setTrouble(hostId, 'no answer');
  expect(store.hosts.get(hostId).trouble).toBe('no answer');
  store.close();
});

test('a transaction searches what it has indexed, and a reader finds the last text of each page after the commit', () => {
  const folder = tempFolder();
  const store = Store.openForWriting(folder);
  const [one, other] = ['1', '2'].map((path) => addPage(store, `https://a.test/${path}`).id);
  const index = (id, title) => {
    store.pages.update(id, { state: 'ok' });
    store.search.set(id, { title, blocks: [] });
  };
  store.transaction(() => {
    index(other, 'Sencha');
    expect(store.search.hasAll(other, ['sencha'])).toBe(true);
    index(other, 'Bancha');
    index(one, 'Matcha');
    index(one, 'Kukicha');
  });
  const reader = Store.openForReading(folder);
  const found = ['sencha', 'bancha', 'matcha', 'kukicha'].map((word) =>
    reader.search.find([word], 9).map(({ page }) => page),
  );
  expect(found).toEqual([[], [other], [], [one]]);
  for (const each of [reader, store]) each.close();
});

test('an older storage keeps its pages when their escapes get one spelling', () => {
  const folder = tempFolder();
  const db = openDatabase(folder);
  db.migrate(MIGRATIONS.slice(0, 1));
  db.run("INSERT INTO hosts (id, host, site) VALUES (1, 'a.test', 'a.test')");
  const add =
    'INSERT INTO pages (url, state, version, is_seed, host_id, depth, next_visit_at) VALUES (?, ?, ?, ?, 1, 1, 5)';
  db.run(add, 'https://a.test/caf%C3%A9', 'ok', 1, 1);
  db.run(add, 'https://a.test/caf%c3%a9', 'ok', 3, 0);
  db.run(add, 'https://a.test/%7eann', 'ok', 1, 0);
  db.close();
  const store = Store.openForWriting(folder);
  expect([1, 2, 3].map((id) => store.pages.get(id))).toMatchObject([
    { state: 'skipped', skipReason: 'duplicate', sameAs: 2, version: 1, isSeed: 0, nextVisitAt: null },
    { url: 'https://a.test/caf%C3%A9', requestUrl: 'https://a.test/caf%c3%a9', state: 'ok', version: 3, isSeed: 1 },
    { url: 'https://a.test/~ann', requestUrl: 'https://a.test/%7eann', state: 'ok', nextVisitAt: 5 },
  ]);
  store.close();
});

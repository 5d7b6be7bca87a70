import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freshet } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { page, serve } from '../support/serve.js';

function commandsOn(folder = tempFolder()) {
  const storage = join(folder, 'storage');
  const run = (line, ...more) => freshetHere([...line.split(' '), ...more, '--storage', storage]);
  const file = (name, text) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  return { storage, run, file, list: async () => (await run('watches --json')).lines() };
}

test('watches are added, changed, paused and removed, and no secret is listed', async () => {
  const { run, list } = commandsOn();
  await run(
    'watches add https://shop.test/prices --every 1h --slack https://hooks.test/T0/sesame --auth me:sesame --header',
    'X-Key: sesame',
  );
  await run(
    'watches add docs.test --name manual --proxy http://me:sesame@proxy.test --on-change',
    'notify --token sesame',
  );
  await run('watches set shop.test --budget 50/day --no-alert-health');
  await run('watches pause manual');
  await run('rules add /cart --ignore .total --watch shop.test');
  const watches = await list();
  expect(watches).toMatchObject([
    { name: 'shop.test', seeds: ['https://shop.test/prices'], state: 'active', pages: { ok: 0 }, health: [] },
    { name: 'manual', state: 'paused', settings: { alertHealth: true, proxy: '(hidden)' } },
  ]);
  expect(watches[0].settings).toMatchObject({
    budget: '50/day',
    alertHealth: false,
    header: ['x-key: (hidden)'],
    rules: [{ match: '/cart' }],
  });
  expect(JSON.stringify(watches) + (await run('watches')).stdout).not.toContain('sesame');
  expect((await run('rules --json')).lines()).toEqual([]);

  await run('watches set shop.test https://other.test --slack none');
  expect((await list())[0].settings).not.toMatchObject({ auth: expect.anything() });
  expect((await run('watches remove shop.test --delete')).stdout).toContain('dropped 0 pages and 0 versions');
  expect((await list()).map(({ name }) => name)).toEqual(['manual']);
});

test.each([
  ['watches add https://shop.test/other', 'There is a watch named "shop.test" already'],
  ['watches add https://b.test --concurrency 2', '--concurrency belongs to the storage'],
  ['watches set shop.test --topic tea', '--topic belongs to the storage'],
  ['watches set shop.test --every soon', '--every must be a duration'],
  ['watches set shop.test --ignore >>>', 'selector'],
  ['watches set shop.tset --every 1h', 'There is no watch named "shop.tset"; did you mean "shop.test"?'],
  ['watches add https://b.test --name=-x', "A watch's name must be"],
  ['watches add ftp://b.test', 'ftp://b.test'],
  ['watches add', 'A watch needs a URL'],
  ...[
    'watches pause',
    'watches remove',
    'status --watch',
    'changes --watch',
    'export --watch',
    'search tea --watch',
    'refresh --watch',
    'crawl --every 2h --watch',
  ].map((words) => [`${words} default`, 'There is no watch named "default"']),
])('"%s" is refused, and changes nothing', async (line, message) => {
  const { storage, run } = commandsOn();
  await run('watches add https://shop.test');
  const settings = () => readFileSync(join(storage, 'settings.json'), 'utf8');
  const before = settings();
  expect(await run(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect([settings(), existsSync(join(storage, 'credentials.json'))]).toEqual([before, false]);
});

test('a list of URLs becomes a watch for each, once', async () => {
  const { run, file, list } = commandsOn();
  const seeds = file(
    'urls.csv',
    '\ufeffName;URL\r\nA;https://a.test/\r\nB;https://b.test/x/1\r\nC;https://b.test/x-1\r\n',
  );
  expect((await run('watches add --scope page --seeds', seeds)).stdout).toContain('Added 3 watches.');
  expect((await run('watches add --seeds', seeds)).stdout).toContain('Added 0 watches; 3 URLs had one already.');
  expect((await list()).map(({ name, settings }) => `${name} ${settings.scope}`)).toEqual([
    'a.test page',
    'b.test-x-1 page',
    'b.test-x-1-2 page',
  ]);
});

test('processes that add watches at once lose none', async () => {
  const { storage, list } = commandsOn();
  const ends = await Promise.all(
    [...'abc'].map((name) => freshet(['watches', 'add', `https://${name}.test`, '--storage', storage])),
  );
  expect(ends.map(({ stderr }) => stderr)).toEqual(['', '', '']);
  expect((await list()).map(({ name }) => name).sort()).toEqual(['a.test', 'b.test', 'c.test']);
});

test("a config file's settings are its watches' defaults, and replacing a pace or a receiver of default says so", async () => {
  const site = await serve({ '*': ({ url }) => page(url), '/robots.txt': { status: 404 } });
  const { run, file, list } = commandsOn();
  const config = file(
    'freshet.yaml',
    `every: 2h\nscope: page\ndelay: 0ms\nwatches:\n  - { name: a, seeds: "${site.url}/a", max-pages: "5" }\n  - { name: 2024, seeds: ["${site.url}/b"], every: 1h }\n`,
  );
  expect((await run('crawl --json --config', config)).lines().at(-1)).toMatchObject({ new: 2 });
  expect((await list()).map(({ name, settings }) => [name, settings.every, settings.maxPages])).toEqual([
    ['a', '2h', 5],
    ['2024', '1h', undefined],
  ]);
  expect(
    (
      await run(
        'crawl --config',
        file('twice.yaml', 'watches:\n  - { name: c, seeds: c.test }\n  - { name: c, seeds: d.test }'),
      )
    ).stderr,
  ).toMatch(/line 3.*so is an earlier/);

  expect((await run(`crawl ${site.url}/c --scope page --every 1h --slack ${site.url}/one`)).stderr).not.toContain(
    'replaces',
  );
  expect((await run(`refresh --every 1d --slack ${site.url}/two`)).stderr).toMatch(
    /replaces the stored pace of 1h and --slack .*"freshet watches add"/,
  );
  expect((await list()).map(({ name, settings }) => `${name} ${settings.every}`)).toEqual([
    'default 1d',
    'a 2h',
    '2024 1h',
  ]);
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, onTestFinished, test } from 'vitest';
import { serveMcp } from '../../src/mcp/server.js';
import { MAIN } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { page, serve } from '../support/serve.js';

async function connect(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, given = {}) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: given });
    return isError ? content[0].text : structuredContent;
  };
  return { client, call };
}

test('the command serves its tools on standard input and output', async () => {
  const args = [MAIN, 'mcp', '--storage', tempFolder()];
  const { client, call } = await connect(
    new StdioClientTransport({ command: process.execPath, args, env: process.env }),
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'search',
    'read_page',
    'list_changes',
    'diff',
    'price_history',
    'crawl',
    'list_watches',
    'add_watch',
    'change_watch',
    'pause_watch',
    'resume_watch',
    'remove_watch',
  ]);
  expect(await call('search', { query: 'kettle' })).toContain('There is no crawl');
});

test('a client crawls, searches, reads, and learns what changed', async () => {
  const long = `<p>${'River words. '.repeat(4000)}</p>`;
  const site = await serve({
    '/': page('Kettle', '<p>It costs $19.</p>', { nav: ['/long'] }),
    '/long': page('Long', long),
  });
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  onTestFinished(await serveMcp(tempFolder(), serverEnd));
  const { call } = await connect(clientEnd);

  expect(await call('crawl', { url: site.url, maxPages: 1 })).toMatchObject({ stored: 1, queued: 1 });
  expect(await call('crawl')).toMatchObject({ stored: 2, queued: 0 });
  expect(await call('search', { query: 'kettles' })).toMatchObject({
    results: [{ url: `${site.url}/`, title: 'Kettle' }],
  });

  const start = await call('read_page', { url: `${site.url}/long` });
  const rest = await call('read_page', { url: `${site.url}/long`, offset: start.nextOffset });
  expect([(start.markdown + rest.markdown).match(/River words/g).length, rest.nextOffset]).toEqual([4000, null]);

  site.routes['/'] = page('Kettle', '<p>It costs $91.</p>');
  expect((await call('crawl', { url: site.url })).visits).toMatchObject([{ outcome: 'changed' }]);
  expect(await call('list_changes', { since: '1h' })).toMatchObject({
    total: 1,
    changes: [{ kind: 'changed', title: 'Kettle' }],
  });
  expect((await call('diff', { url: site.url })).diff).toBe('## Kettle\nIt costs [-$19.-]{+$91.+}');
  expect(await call('diff', { url: site.url })).toMatchObject({
    headline: 'Kettle: $19 → $91 (+379%)',
    facts: [{ after: 91 }],
  });
  expect((await call('price_history', { url: site.url })).prices).toMatchObject([
    { points: [{ value: 19 }, { value: 91 }] },
  ]);
  expect((await call('read_page', { url: site.url, version: 1 })).markdown).toContain('$19');
  expect(await call('list_changes', { since: 'lately' })).toContain('a duration with a unit');
  expect(await call('crawl', { url: 'file:///etc/hosts' })).toContain('file:///etc/hosts');
});

test('a client manages watches, but can name no command, file, receiver or secret, and deletes no history', async () => {
  const site = await serve({ '/a': page('Copper kettle'), '/b': page('Steel kettle') });
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  onTestFinished(await serveMcp(tempFolder(), serverEnd));
  const { call } = await connect(clientEnd);
  for (const name of ['a', 'b'])
    expect(await call('add_watch', { name, seeds: [`${site.url}/${name}`], scope: 'page' })).toMatchObject({ name });
  expect(await call('add_watch', { name: 'a', seeds: [site.url] })).toContain('already');

  const barred = { onChange: 'true', feed: 'feed.xml', storageState: 'state.json', webhook: site.url, slack: site.url };
  for (const [key, value] of Object.entries({
    ...barred,
    proxy: site.url,
    auth: 'a:b',
    keepVersions: 1,
    storage: '.',
  })) {
    expect(await call('add_watch', { name: 'c', seeds: [site.url], [key]: value })).toContain(key);
    expect(await call('change_watch', { name: 'a', [key]: value })).toContain(key);
  }
  expect((await call('change_watch', { name: 'a', every: '1h', scope: null })).settings).toEqual({
    every: '1h',
    alertHealth: true,
  });

  await call('crawl');
  expect((await call('search', { query: 'kettle', watch: 'b' })).results).toMatchObject([{ title: 'Steel kettle' }]);
  site.routes['/a'] = page('Copper kettle', '<p>Sold out until spring.</p>');
  await call('crawl', { url: `${site.url}/a` });
  expect([await call('list_changes', { watch: 'a' }), await call('list_changes', { watch: 'b' })]).toMatchObject([
    { total: 1 },
    { total: 0 },
  ]);

  await call('pause_watch', { name: 'b' });
  expect(await call('list_watches', { only: 'paused' })).toMatchObject({ total: 1, watches: [{ name: 'b' }] });
  expect(await call('resume_watch', { name: 'b' })).toMatchObject({ state: 'active' });
  expect(await call('remove_watch', { name: 'a', delete: true })).toContain('delete');
  expect(await call('remove_watch', { name: 'a' })).toMatchObject({ deleted: false, pages: 1, versions: 2 });
  expect(await call('search', { query: 'kettle', watch: 'a' })).toContain('There is no watch named "a"');
});

test('no tool leads steps that use secrets to another site', async () => {
  const [own, other, storage] = [await serve({}), await serve({}), tempFolder()];
  const rules = [{ match: '*', steps: [{ fill: '#code', with: `\${CODE}` }] }];
  const settings = JSON.stringify({ rules, watches: [{ name: 'shop', seeds: [own.url], rules }] });
  writeFileSync(join(storage, 'settings.json'), settings);
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  onTestFinished(await serveMcp(storage, serverEnd));
  const { call } = await connect(clientEnd);

  expect(await call('crawl', { url: other.url })).toContain('use secrets, so it takes no new site');
  for (const [setting, value] of Object.entries({ seeds: [other.url], scope: 'page', include: null }))
    expect(await call('change_watch', { name: 'shop', [setting]: value })).toContain(`changes its "${setting}"`);
  expect(readFileSync(join(storage, 'settings.json'), 'utf8')).toBe(settings);
  expect(other.requests).toEqual([]);
  expect(await call('change_watch', { name: 'shop', every: '2h' })).toMatchObject({ settings: { every: '2h' } });
});

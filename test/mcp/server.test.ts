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

import { createHmac } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { MAIN } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { asFlags, RULE, SETTINGS } from './settings.js';
import { allOf, ofType, printed, serveSite, shared, succeed } from './setup.js';
import { expectShape } from './shapes.js';
import { SESSION, SITE } from './site.js';

const PRICING = `${SITE}/pricing`;
const SECRET = 'made-up-secret';
const PAGE_COLUMNS =
  'url,state,reason,redirectTo,lastError,httpStatus,title,markdown,text,links,depth,order,version,visitedAt,changedAt,nextVisitAt';
const CHUNK_COLUMNS = 'id,change,url,title,headings,markdown,text,hash,version,changedAt';

/** Each MCP tool's arguments, by type. Those in `required` were the only ones that a client had to give. */
const TOOLS = {
  search: { types: { query: 'string', limit: 'integer' }, required: ['query'] },
  read_page: { types: { url: 'string', version: 'integer', offset: 'integer' }, required: ['url'] },
  list_changes: { types: { since: 'string', limit: 'integer', offset: 'integer' }, required: [] },
  diff: { types: { url: 'string', from: 'integer', to: 'integer', offset: 'integer' }, required: ['url'] },
  crawl: { types: { url: 'string', maxPages: 'integer' }, required: [] },
};

async function callTools(cwd) {
  const client = new Client({ name: 'test', version: '1' });
  const server = { command: process.execPath, args: [MAIN, 'mcp'], cwd, env: process.env };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const call = (name, given) => client.callTool({ name, arguments: given });
  const answers = {
    search: await call('search', { query: 'kettle', limit: 5 }),
    read_page: await call('read_page', { url: PRICING, version: 1, offset: 0 }),
    list_changes: await call('list_changes', { since: '1d', limit: 20, offset: 0 }),
    diff: await call('diff', { url: PRICING, from: 1, to: 2, offset: 0 }),
    crawl: await call('crawl', { url: PRICING, maxPages: 5 }),
  };
  return { answers, tools: (await client.listTools()).tools };
}

/** Crawls the site with every setting, refreshes it after an edit, and runs each command on the result. */
const crawled = shared(async () => {
  const cwd = tempFolder();
  const { site, posts, proxy, webhook, slack, publish } = await serveSite(1);
  const json = (...words) => printed(words, { cwd, env: { FRESHET_WEBHOOK_SECRET: SECRET } });
  const text = async (...words) => (await succeed(words, { cwd })).stdout;
  const file = (name) => readFileSync(join(cwd, name), 'utf8');
  const config = { ...SETTINGS, seeds: [SITE], proxy, webhook, slack, browser: undefined };
  writeFileSync(join(cwd, 'config.json'), JSON.stringify(config));
  writeFileSync(join(cwd, 'session.json'), JSON.stringify(SESSION));
  const trace = { url: PRICING, created: 1_722_470_400, deleted: null, bytes: 608, changes: [1_722_816_000] };
  writeFileSync(join(cwd, 'trace.jsonl'), JSON.stringify(trace));
  writeFileSync(join(cwd, 'graph.jsonl'), JSON.stringify({ url: `${SITE}/`, links: [PRICING], title: 'Home' }));

  const crawl = await json('crawl', '--config', 'config.json');
  publish(2);
  site.routes['/members'] = { status: 400 };
  const refresh = await json('refresh', '--all', '--max-pages', '6');
  const { match, ...overrides } = RULE;
  const rules = async () => [
    ...(await json('rules', 'add', match, ...asFlags(overrides))),
    ...(await json('rules')),
    ...(await json('rules', 'remove', '1')),
  ];
  const why = async () =>
    (await Promise.all(['/pricing', '/later', '/admin'].map((path) => json('why', SITE + path)))).flat();
  const lines = await allOf({
    inspect: json('inspect', PRICING, `${SITE}/missing`),
    status: json('status'),
    changes: json('changes', '--since', '1d'),
    diff: json('diff', PRICING),
    show: json('show', PRICING),
    search: json('search', 'copper', 'kettle', '--limit', '3'),
    why: why(),
    export: json('export', '--all'),
    'export --chunks': json('export', '--chunks'),
    rules: rules(),
    'simulate order': json('simulate', 'order', 'graph.jsonl', '--strategy', 'bfs'),
    'simulate revisit': json('simulate', 'revisit', 'trace.jsonl', '--policy', 'uniform', '--until', '2024-08-10'),
  });
  const exports = await allOf({
    pages: text('export', '--format', 'csv'),
    chunks: text('export', '--format', 'csv', '--chunks'),
    sitemap: text('export', '--format', 'sitemap'),
    warc: text('export', '--format', 'warc'),
    markdown: text('export', '--format', 'markdown', '--out', 'pages').then(() =>
      file('pages/site.test+http/pricing.md'),
    ),
  });
  const mcp = await callTools(cwd);
  return { crawl, refresh, lines, exports, mcp, posts, piped: file('changes.jsonl'), feed: file('changes.xml') };
});

test('crawl and refresh print visits, and a summary last, with the fields of the release', async () => {
  const { crawl, refresh } = await crawled();
  expectShape('visit', ofType('visit', [...crawl, ...refresh]));
  expectShape('summary', [crawl.at(-1), refresh.at(-1)]);
});

test.for([
  'status',
  'changes',
  'diff',
  'show',
  'search',
  'why',
  'inspect',
  'export',
  'export --chunks',
  'rules',
  'simulate order',
  'simulate revisit',
])('"%s" prints the JSON fields of the release', async (command) => {
  expectShape(command, (await crawled()).lines[command]);
});

test('CSV has the columns of the release in their places', async () => {
  const { pages, chunks } = (await crawled()).exports;
  const expectColumns = (csv, names) => expect(`${csv.match(/.*/)},`.slice(0, names.length + 1)).toBe(`${names},`);
  expectColumns(pages, PAGE_COLUMNS);
  expectColumns(chunks, CHUNK_COLUMNS);
});

test('Markdown files keep their names and front matter, and the other formats still list the pages', async () => {
  const { exports, feed } = await crawled();
  for (const key of ['url', 'title', 'state', 'version', 'changedAt'])
    expect(exports.markdown.split('---\n')[1]).toMatch(new RegExp(`^${key}: `, 'm'));
  expect(exports.sitemap).toContain(`<loc>${PRICING}</loc>`);
  expect(exports.warc).toContain(`WARC-Target-URI: ${PRICING}`);
  expect(feed).toContain('http://www.w3.org/2005/Atom');
  expect(feed).toContain(`href="${PRICING}"`);
});

test('a webhook gets the fields of the release, signed with FRESHET_WEBHOOK_SECRET', async () => {
  const posts = (await crawled()).posts.filter(({ path }) => path === '/hook');
  const messages = posts.map(({ body }) => JSON.parse(body));
  expectShape('--webhook', messages);
  for (const { method, headers, body } of posts) {
    expect([method, headers['content-type']]).toEqual(['POST', expect.stringMatching(/^application\/json/)]);
    expect(headers['x-freshet-signature']).toBe(`sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`);
  }
});

test('Slack and the --on-change command get the fields of the release', async () => {
  const { posts, piped } = await crawled();
  const toSlack = posts.filter(({ path }) => path === '/slack').map(({ body }) => JSON.parse(body));
  const toCommand = piped.match(/.+/g).map((line) => JSON.parse(line));
  expectShape('--slack', toSlack);
  expectShape('--on-change', toCommand);
});

test.for(Object.keys(TOOLS))('the MCP tool %s keeps its arguments and the fields of its answer', async (name) => {
  const { tools, answers } = (await crawled()).mcp;
  expect(tools.map((tool) => tool.name)).toContain(name);
  const { properties, required = [] } = tools.find((tool) => tool.name === name).inputSchema;
  const types = Object.fromEntries(Object.entries(properties).map(([argument, { type }]) => [argument, type]));
  expect(types).toMatchObject(TOOLS[name].types);
  expect(TOOLS[name].required).toEqual(expect.arrayContaining(required));

  const { structuredContent, content } = answers[name];
  expectShape(`MCP ${name}`, structuredContent);
  expect(JSON.parse(content[0].text)).toEqual(structuredContent);
});

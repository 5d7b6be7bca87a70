import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '../support/folder.js';
import { graph, page, serve } from '../support/serve.js';

const pathOf = (name) => fileURLToPath(new URL(`../../examples/${name}.js`, import.meta.url));
const run = async (name, ...words) =>
  (await promisify(execFile)(process.execPath, [pathOf(name), ...words], { cwd: tempFolder() })).stdout;

vi.mock('freshet', () => import('../../src/index.js'));
let runs = 0;

/** Runs an example in this process, where it shares the tests' browser. */
async function runHere(name, ...words) {
  const { argv } = process;
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  process.argv = [process.execPath, name, ...words];
  try {
    await import(`${pathOf(name)}?run=${runs++}`);
    return log.mock.calls.map(([line]) => `${line}\n`).join('');
  } finally {
    process.argv = argv;
    log.mockRestore();
  }
}

test('the RAG index embeds only what moved', async () => {
  const manual = (price) => page('Manual', `<p>Intro</p><h2>Price</h2><p>${price}</p><h2>Terms</h2><p>No refunds</p>`);
  const site = await serve({ '/': manual('$19') });
  const storage = tempFolder();
  expect(await runHere('rag-index', site.url, storage)).toBe('Embedded 3, removed 0; 3 in the index.\n');
  site.routes['/'] = manual('$91');
  expect(await runHere('rag-index', site.url, storage)).toBe('Embedded 1, removed 0; 3 in the index.\n');
});

test('the price watch prints the old price and the new', async () => {
  const site = await serve({ '/': page('Kettle', '<p>Only $19.50 today</p>') });
  const child = spawn(process.execPath, [pathOf('watch-prices'), '1s', site.url], { cwd: tempFolder() });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
  });
  await expect.poll(() => output).toContain('Watching');
  site.routes['/'] = page('Kettle', '<p>Only $17.00 today</p>');
  await expect.poll(() => output).toContain(`${site.url}/: $19.50 → $17.00\n`);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('the Crawlee crawler takes the page with more links to it first', async () => {
  const site = await serve(graph({ a: ['b', 'c', 'd'], b: ['d'], c: [], d: [] }));
  expect((await run('crawlee-queue', `${site.url}/a`)).match(/(?<=^Visited .*\/)\w$/gm)).toEqual(['a', 'b', 'd', 'c']);
});

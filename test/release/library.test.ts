import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { freshet } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { page, serve } from '../support/serve.js';
import { ofType, shared } from './setup.js';
import { expectShape } from './shapes.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const TSC = join(ROOT, 'node_modules/.bin/tsc');

/** Compiles and runs program.ts in a project of its own, which has the package installed. */
const used = shared(async () => {
  const cwd = tempFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/freshet'));
  symlinkSync(join(ROOT, 'node_modules/@types'), join(cwd, 'node_modules/@types'));
  copyFileSync(new URL('program.ts', import.meta.url), join(cwd, 'program.mts'));
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: ['node'], skipLibCheck: true };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['program.mts'] }));
  const typeErrors = await promisify(execFile)(TSC, [], { cwd }).then(
    () => '',
    (error) => error.stdout || error.message,
  );

  const site = await serve({ '/': page('Kettle', undefined, { nav: ['/next'] }), '/next': page('Teapot') });
  const { status, stdout, stderr } = await freshet([site.url], { cwd, main: join(cwd, 'program.mjs') });
  expect(status, typeErrors + stderr).toBe(0);
  return { typeErrors, url: site.url, ...JSON.parse(stdout) };
});

test('a program that uses every type and option of the release still compiles', async () => {
  expect((await used()).typeErrors).toBe('');
});

test('crawl, refresh and watch give the events and summaries of the release', async () => {
  const { events, summaries } = await used();
  for (const type of ['visit', 'progress', 'idle', 'summary']) expectShape(`event ${type}`, ofType(type, events));
  expect(summaries).toMatchObject([
    { command: 'crawl', new: 2, interrupted: false },
    { command: 'refresh', visited: 0 },
    { command: 'watch', interrupted: true },
  ]);
});

test("a program's own strategy and its page hook are called as in the release", async () => {
  const { told, titles, url } = await used();
  expect(told[0]).toEqual({
    url: `${url}/`,
    site: expect.stringContaining('127.0.0.1'),
    text: expect.stringMatching(/^Kettle\n/),
    links: [{ url: `${url}/next`, text: '/next' }],
  });
  expect(new Set(titles)).toEqual(new Set(['Kettle', 'Teapot']));
});

test('readPage, readPages and readChunks give the records of the release', async () => {
  const { page, pages, chunks, isUnknownUndefined } = (await used()).read;
  expectShape('readPage', page);
  expectShape('readPages', pages);
  expectShape('readChunks', chunks);
  expect(isUnknownUndefined).toBe(true);
});

test('the request queue hands out a seed, and then its link', async () => {
  const { queued, queueState, url } = await used();
  expect(queued).toEqual([url, `${url}/next`]);
  expect(queueState).toEqual([true, true, 2, 2]);
});

test('every strategy, policy, scope and sitemap mode is accepted, and a wrong value is a FreshetError', async () => {
  const notAccepted = Object.entries((await used()).refusals).filter(([, kind]) => kind !== 'failure');
  expect(notAccepted).toEqual([['maxPages -1', 'usage']]);
});

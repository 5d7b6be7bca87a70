import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { crawl, refresh, watch } from '../../src/index.js';
import { readChanges, readRecords, readSearch, readVersion } from '../../src/queries/queries.js';
import { lacks } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { page, serve } from '../support/serve.js';
import { ROOT } from './follow.js';
import { stepsOf } from './transcript.js';

const recipe = stepsOf(readFileSync(join(ROOT, 'docs/recipes/upgrade-and-back-up.md'), 'utf8'));
const backUp = recipe.flatMap(({ command }) => (/^(mkdir|sqlite3|find) /.test(command) ? command : [])).join(' && ');

test.skipIf(lacks('sqlite3'))("the recipe's backup of a running watch opens whole", async () => {
  let price = 19;
  const site = await serve({
    '/': ({ headers }) => (headers['x-key'] === 'k' ? page('Plan', `<p>It costs $${price}.</p>`) : { status: 403 }),
    '/hook': 'ok',
  });
  const cwd = tempFolder();
  const [storage, backup] = ['storage', 'backup'].map((name) => join(cwd, name));
  await crawl({ storage, seeds: [site.url], delay: '0ms', header: ['X-Key: k'], webhook: [`${site.url}/hook`] });
  price = 29;
  await refresh({ storage, all: true });

  const contentsOf = async (folder) => ({
    records: [...readRecords(folder, { all: true })],
    changes: [...readChanges(folder, 0)],
    first: readVersion(folder, site.url, 1).text,
    found: (await readSearch(folder, 'costs', 10)).map(({ url }) => url),
    files: readdirSync(folder)
      .filter((name) => /\.(json|secret)$/.test(name))
      .map((name) => [name, statSync(join(folder, name)).mode, readFileSync(join(folder, name), 'utf8')]),
  });
  // The watch adds a page, so that its log has something to lose.
  site.routes['/more'] = page('More');
  const stop = new AbortController();
  let isIdle = false;
  const onEvent = ({ type }) => {
    isIdle ||= type === 'idle';
  };
  const watching = watch({ storage, seeds: [`${site.url}/more`], signal: stop.signal, onEvent });
  try {
    await expect.poll(() => isIdle).toBe(true);
    expect(statSync(join(storage, 'freshet.db-wal')).size).toBeGreaterThan(0);
    await promisify(execFile)('sh', ['-c', backUp], { cwd });
    const copied = await contentsOf(backup);
    expect(copied).toEqual(await contentsOf(storage));
    expect(copied.records).toHaveLength(2);
    expect(copied.files.map(([name]) => name)).toEqual(['credentials.json', 'settings.json', 'webhook.secret']);
  } finally {
    stop.abort();
    await watching;
  }

  price = 39;
  const sent = site.hits('/hook');
  expect(await refresh({ storage: backup, all: true })).toMatchObject({ changed: 1, same: 1, error: 0 });
  expect(site.hits('/hook')).toBe(sent + 1);
});

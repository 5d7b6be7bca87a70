import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { readWhy } from '../../dist/queries/queries.js';
import { readWatchList } from '../../dist/queries/watches.js';
import { tempFolder } from '../support/folder.js';
import { choosingTimes } from './choosing.js';
import { crawlInBulk } from './synthetic-crawl.js';
import { syntheticWeb } from './synthetic-web.js';

const FROM_THE_BUILD = /^import \{([^}]+)\} from '(\.\.\/\.\.\/dist\/[^']+)';/gm;

// Benchmarks are too slow to run here, and nothing else notices when a file that one needs has moved.
test('all that the benchmarks import from the build is there', async () => {
  const scripts = readdirSync(new URL('.', import.meta.url)).filter((name) => name.endsWith('.js'));
  expect.hasAssertions();
  for (const script of scripts) {
    for (const [, names, path] of readFileSync(new URL(script, import.meta.url), 'utf8').matchAll(FROM_THE_BUILD)) {
      const exported = Object.keys(await import(fileURLToPath(new URL(path, import.meta.url))));
      expect(exported, `${script} imports ${path}`).toEqual(
        expect.arrayContaining(names.match(/(?<! as )\b(?!as\b)\w+/g)),
      );
    }
  }
});

test("the benchmark of the schedule's query runs on today's store", () => {
  expect(choosingTimes(1000)).toEqual({ median: expect.any(Number), longest: expect.any(Number) });
});

test('a storage that is written in bulk reads as a real crawl does', async () => {
  const [storage, web] = [tempFolder(), syntheticWeb(100)];
  crawlInBulk(storage, web, 20, { revisits: 1 });
  expect(await readWhy(storage, web.seed)).toMatchObject({ state: 'ok' });
  expect(readWatchList(storage)).toMatchObject([{ seeds: [web.seed], pages: { ok: 20 } }]);
});

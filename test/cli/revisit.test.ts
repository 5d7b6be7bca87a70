import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { freshet } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';

const DAY = 86_400;
const TRACE = [
  { url: 'https://a.test/a', created: 0, deleted: null, bytes: 9, changes: [1.5 * DAY] },
  { url: 'https://a.test/b', created: DAY / 2, deleted: 2 * DAY, bytes: 9, changes: [] },
].map((page) => JSON.stringify(page));

function simulateWith(run, bytes, ...flags) {
  const cwd = tempFolder();
  writeFileSync(join(cwd, 'trace'), bytes);
  return run(['simulate', 'revisit', 'trace', '--until', '1970-01-05T00:00:00Z', ...flags], { cwd });
}

const simulate = (...given) => simulateWith(freshetHere, ...given);

test('a comparison that is large enough for threads gives each policy its row', async () => {
  // Threads load the built files.
  const { stdout } = await simulateWith(freshet, TRACE.join('\n'), '--every', '20s');
  expect(stdout.match(/^\w+(?= +2\d,\d{3} )/gm)).toEqual([
    'adaptive',
    'history',
    'impact',
    'cluster',
    'site',
    'uniform',
    'oracle',
  ]);
});

test('simulate revisit prints the visits of a policy, or compares them all', async () => {
  const [plain, saved, compared] = await Promise.all([
    simulate(TRACE.join('\n'), '--policy', 'uniform', '--json'),
    simulate(gzipSync(`\ufeff${TRACE.join('\r\n')}\r\n\r\n`), '--policy', 'uniform', '--json'),
    simulate(TRACE.join('\n')),
  ]);
  expect(plain.lines().map(({ type, url, at }) => `${type} ${url.at(-1)} ${at.slice(8, 13)}`)).toEqual([
    'visit a 02T00',
    'visit b 02T12',
    'visit a 03T00',
    'visit b 03T12',
    'visit a 04T12',
  ]);
  expect(saved.stdout).toBe(plain.stdout);
  expect(compared.stdout).toMatch(
    /budget of 5 visits[\s\S]*\nadaptive .*\nhistory .*\nimpact .*\ncluster .*\nsite .*\nuniform +5 +90\.91% +12h/,
  );
});

test.each([
  [`${TRACE[0]}\n{"url":"b","created":1722470400000,"changes":[]}`, [], 'line 2: it needs "created", in Unix seconds'],
  [TRACE[0], ['--every', '1ms'], 'past the limit of 50,000,000'],
  [TRACE[0], ['--min-interval', '2d', '--max-interval', '1d'], 'is above the greatest interval'],
])('a bad simulation is refused by its cause', async (trace, flags, cause) => {
  expect(await simulate(trace, ...flags)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

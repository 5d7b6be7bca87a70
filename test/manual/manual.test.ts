import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/cli.js';
import { follow, ROOT } from './follow.js';
import { isAsShown, stepsOf } from './transcript.js';

const TUTORIAL = 'docs/tutorial.md';
const PAGES = [TUTORIAL, ...readdirSync(join(ROOT, 'docs/recipes')).map((name) => `docs/recipes/${name}`)];

/** The programs that a command may need, by a word in it. */
const PROGRAMS = { curl: 'curl', sqlite3: 'sqlite3', 'redis-server': 'redis-server', '--headed': 'xvfb-run' };

const read = (page) => stepsOf(readFileSync(join(ROOT, page), 'utf8'));

/** A recipe starts where the tutorial's set-up ends, with the practice site running. */
function stepsFor(page) {
  const tutorial = read(TUTORIAL);
  if (page === TUTORIAL) return tutorial;
  return [...tutorial.slice(0, tutorial.findIndex(({ kind }) => kind === 'job') + 1), ...read(page)];
}

describe.skipIf(process.platform === 'win32')('the commands print what is shown', () => {
  for (const page of PAGES) {
    const steps = stepsFor(page);
    const needs = Object.keys(PROGRAMS).filter((word) => steps.some(({ command }) => command?.includes(word)));
    test.skipIf(needs.some((word) => lacks(PROGRAMS[word])))(page, { timeout: 300_000 }, async () => {
      const faults = await follow(steps, { needsScreen: needs.includes('--headed') });
      if (faults.length > 0) expect.fail(faults.join('\n\n'));
    });
  }
});

test("the README's example is an excerpt of the tutorial", () => {
  const [example] = /^```console\n.*?^```/ms.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'));
  const tutorial = read(TUTORIAL);
  const isTutorials = ({ command, shown }) =>
    tutorial.some((step) => step.command === command && isAsShown(step.shown, shown));
  expect(stepsOf(example).map(isTutorials)).toEqual([true, true, true]);
});

test('few blocks go unrun', () => {
  const unrun = PAGES.flatMap((page) =>
    read(page).flatMap(({ kind, text }) => (kind === 'not-run' ? [`${page}: ${text.split('\n')[0]}`] : [])),
  );
  expect(unrun).toEqual([
    'docs/tutorial.md: mkdir try-freshet && cd try-freshet && npm init --yes',
    'docs/recipes/service.md: [Unit]',
    'docs/recipes/service.md: 0 * * * *  freshet refresh --storage /var/lib/freshet',
  ]);
});

import { expect, test } from 'vitest';
import { FRESHET } from '../../src/cli/command-list.js';
import { programOf } from '../../src/cli/program.js';
import { flagsPage } from './flags-page.js';

test('docs/reference/flags.md is up to date; if not, run "npm run docs:flags"', async () => {
  await expect(flagsPage(FRESHET, programOf(FRESHET))).toMatchFileSnapshot('../../docs/reference/flags.md');
});

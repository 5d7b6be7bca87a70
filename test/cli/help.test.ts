import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { FRESHET } from '../../src/cli/command-list.js';
import { SETTINGS } from '../../src/cli/flags.js';
import { programOf } from '../../src/cli/program.js';
import { settingsFrom } from '../../src/cli/settings.js';
import { freshetHere } from '../support/in-process.js';
import { commandsOf } from './flags-page.js';

const NAMES = ['', ...commandsOf(FRESHET).map(({ words }) => words.join(' '))];
const SETTING_FLAGS = SETTINGS.flatMap(({ flags }) => flags.map(([name]) => name));

/** The command that the real parser picks for some words, with its action taken away. */
async function parsed(words) {
  let picked: unknown;
  const idle = (one) => ({
    ...one,
    commands: one.commands?.map(idle),
    load: one.load && (async () => ({ run: (...given) => (picked = given.at(-1)) })),
  });
  await programOf(idle(FRESHET)).parseAsync(words, { from: 'user' });
  return picked;
}

test.for(NAMES)(
  'the help of "freshet %s" starts with an example that is valid, and fits in 80 columns',
  async (name) => {
    const own = name.split(' ').filter(Boolean);
    const { stdout, status } = await freshetHere([...own, '--help']);
    const lines = stdout.split('\n');
    expect(status).toBe(0);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(lines[1]).toMatch(new RegExp(`^Example: freshet ${name}`));

    const split = `printf '%s\\n' ${lines[1].replace('Example: freshet ', '')}`;
    const command = await parsed(execFileSync('sh', ['-fc', split], { encoding: 'utf8' }).trim().split('\n'));
    const settings = command.options
      .filter(({ flags }) => SETTING_FLAGS.includes(flags))
      .map((option) => [option.attributeName(), command.getOptionValue(option.attributeName())]);
    await expect(
      settingsFrom(Object.fromEntries(settings.filter(([, value]) => value)), undefined),
    ).resolves.toBeDefined();
  },
);

test('commands and flags stand under headings', async () => {
  const under = async (heading, ...words) =>
    (await freshetHere([...words, '--help'])).stdout.split('\n\n').find((part) => part.startsWith(`${heading}:\n`));
  expect(await under('Troubleshoot')).toContain('doctor');
  expect(await under('Scope', 'crawl')).toContain('--max-pages');
  expect(await under('Alerts', 'watches', 'add')).toContain('--slack');
  expect(await under('Order', 'crawl')).toContain('--strategy');
  expect(await under('Order', 'watches', 'add')).toBeUndefined();
});

import { describe, expect, test } from 'vitest';
import { follow } from './follow.js';
import { isAsShown, stepsOf } from './transcript.js';

const block = (kind, ...lines) => `\`\`\`${kind}\n${lines.join('\n')}\n\`\`\`\n`;
const faultsOf = (...blocks) => follow(stepsOf(blocks.join('\n')), { patience: 200 });

describe.skipIf(process.platform === 'win32')('a page', () => {
  test('is followed in one shell, with its files', async () => {
    const file = block('yaml file=a.yaml', 'every: 1h');
    expect(await faultsOf(file, block('console', '$ A=a.yaml', '$ cat \\', '    $A', 'every: 1h'))).toEqual([]);
  });

  test.each([
    ['shows another word', block('console', '$ echo 4 pages', '5 pages'), 'printed:\n4 pages'],
    ['leaves a line out', block('console', '$ echo a; echo b', 'a'), 'printed:\na\nb'],
    ['leaves a warning out', block('console', '$ echo careful >&2'), 'printed:\ncareful'],
    ['has a command that fails', block('console', '$ false | cat'), 'exited with 1'],
    ['shows a line that never comes', block('console keeps-running', '$ sleep 60', 'Ready'), 'shows:\nReady'],
    ['names a flag that freshet lacks', block('console', '$ node_modules/.bin/freshet status --all', '…'), 'with 2'],
  ])('is wrong if it %s', async (_, page, fault) => {
    expect(await faultsOf(page)).toEqual([expect.stringContaining(fault)]);
  });
});

test('a block must say what it is', () => {
  expect(() => stepsOf(block('sh', 'freshet crawl'))).toThrow('line 1');
  expect(() => stepsOf(block('console not-ran', '$ freshet crawl'))).toThrow('line 1');
});

test('times may differ, but not counts or prices', () => {
  const shown = '5 pages visited in 2.1s (2.4 a second): $40';
  expect(isAsShown('5 pages visited in 1.1m (0.1 a second): $40\n', shown)).toBe(true);
  expect(isAsShown(shown.replace('5 pages', '6 pages'), shown)).toBe(false);
  expect(isAsShown(shown.replace('$40', '$41'), shown)).toBe(false);
});

test('a gap stands for one line or more, and holds the lines around it to their order', () => {
  expect(isAsShown('a\nb\nc\nd', 'a\n…\nd')).toBe(true);
  expect(isAsShown('a\nd', 'a\n…\nd')).toBe(false);
  expect(isAsShown('', '…')).toBe(false);
  expect(isAsShown('d\nb\na', 'a\n…\nd')).toBe(false);
});

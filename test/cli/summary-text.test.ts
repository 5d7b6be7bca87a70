import { expect, test } from 'vitest';
import { summaryText } from '../../src/cli/text/summary-text.js';

test('failed revisits of stored pages stand under "failed"', () => {
  const pages = { ok: 8, queued: 0, redirected: 0, file: 0, gone: 0, failed: 0, skipped: 0 };
  const outcomes = { new: 0, same: 6, changed: 0, removed: 0, error: 2 };
  const via = { render: 3, route: 0, revalidate: 5 };
  const summary = { command: 'refresh', visited: 8, seconds: 1, ...outcomes, via, pages, skipped: {}, unreachable: [] };
  expect(summaryText(summary, 'storage')).toMatch(/skipped +none\n +failed +2 visits, to be tried again/);
});

test.each([
  [0, 2, '2 files', 'export --files --out'],
  [4, 1, '4 pages and 1 file', 'export --files --out'],
  [4, 0, '4 pages', 'export --out'],
  [0, 0, '0 pages', 'export --out'],
])('a crawl of %i pages and %i files says what it stored, and how to export all of it', (ok, file, stored, command) => {
  const pages = { ok, queued: 0, redirected: 0, file, gone: 0, failed: 0, skipped: 0 };
  const outcomes = { new: ok + file, same: 0, changed: 0, removed: 0, error: 0 };
  const summary = { command: 'crawl', visited: ok + file, seconds: 1, ...outcomes, via: {}, pages };
  const text = summaryText({ ...summary, skipped: {}, unreachable: [] }, 'storage');
  expect(text).toContain(`stored   ${stored}, in storage\n`);
  expect(text).toContain(command);
});

import { expect, test } from 'vitest';
import { summaryText } from '../../src/cli/text/summary-text.js';

test('failed revisits of stored pages stand under "failed"', () => {
  const pages = { ok: 8, queued: 0, redirected: 0, file: 0, gone: 0, failed: 0, skipped: 0 };
  const outcomes = { new: 0, same: 6, changed: 0, removed: 0, error: 2 };
  const via = { render: 3, route: 0, revalidate: 5 };
  const summary = { command: 'refresh', visited: 8, seconds: 1, ...outcomes, via, pages, skipped: {}, unreachable: [] };
  expect(summaryText(summary, 'storage')).toMatch(/skipped +none\n +failed +2 visits, to be tried again/);
});

import assert from 'node:assert/strict';
import { lastLineOf } from '../support/apps/manual.js';

/** Throws unless `pages` are at least `count` pages of these manuals, each once, whole and as it stands now. */
export function assertWhole(sites, pages, count = pagesIn(sites)) {
  const served = new Map(
    sites.flatMap((site) => site.editions.map((_, number) => [site.urlOf(number), { site, number }])),
  );
  assert.ok(pages.length >= count, `${pages.length} of ${count} pages were stored`);
  for (const { url, text } of pages) {
    assert.ok(served.has(url), `${url} is stored twice, or is no page`);
    const { site, number } = served.get(url);
    served.delete(url);
    assert.deepEqual(text.match(/Here ends .*?\./g), [lastLineOf(number, site.editions[number])]);
    assert.ok(text.length > 2500 && text.includes(site.shared.notice), `${url} is not whole`);
  }
}

export const pagesIn = (sites) => sites.reduce((sum, { editions }) => sum + editions.length, 0);

import fc from 'fast-check';

/** What a strategy may ask. Unless told otherwise, there is one host and no text. */
export const contextOf = (overrides = {}) => ({
  hostOf: () => 1,
  siteOf: () => 'site.test',
  urlOf: (page) => `https://site.test/${page}`,
  textOf: () => '',
  ...overrides,
});

/** A link is a page, or `[page, text]`. */
export function tell(strategy, page, links = []) {
  const outLinks = links.map((link) => ({ page: link[0] ?? link, text: link[1] ?? '' }));
  strategy.visited(
    page,
    outLinks.filter((link) => link.page !== page),
  );
}

export function crawlOrder(strategy, seeds, linksOf, { isReady = () => true, limit = Infinity } = {}) {
  for (const seed of seeds) strategy.seeded(seed);
  const order = [];
  while (order.length < limit) {
    const page = strategy.next(isReady);
    if (page === undefined) break;
    order.push(page);
    tell(strategy, page, linksOf[page]);
  }
  return order;
}

export const anyPage = fc.integer({ min: 1, max: 25 });
export const anyGraph = fc.array(fc.uniqueArray(anyPage, { maxLength: 5 }), { minLength: 26, maxLength: 26 });
export const anySeeds = fc.uniqueArray(anyPage, { minLength: 1, maxLength: 4 });

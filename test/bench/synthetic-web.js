// A web of any size, worked out from each page's number, so that it takes no memory of the benchmark's.
const WORDS = `solar garden river music engine market winter island letter bridge planet recipe travel health camera
  forest school energy poetry castle harbour window thunder copper meadow signal fabric orbit lantern pepper`.split(
  /\s+/,
);
const LINKS_PER_PAGE = 10;

/** From 0 to 1, and the same for the same arguments. */
function chance(page, draw) {
  let bits = Math.imul(page + 1, 0x9e3779b1) ^ Math.imul(draw + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/**
 * Every page has ten distinct links: two down a binary tree, so that all can be reached; three to pages nearby;
 * and the rest across the web, mostly to a popular few. Hosts differ in size, and four of them make a site.
 * With a `menu`, every page also links to that many of the first pages. `domain` is what all host names end in.
 */
export function syntheticWeb(pages, { pagesPerHost = 1000, menu = 0, scheme = 'https', domain = 'example' } = {}) {
  const wordsOf = (page, count) =>
    Array.from({ length: count }, (_, draw) => WORDS[Math.floor(WORDS.length * chance(page, 100 + draw))]);
  const urlOf = (page) => {
    const host = Math.floor((pages / pagesPerHost) * (page / pages) ** 2);
    return `${scheme}://h${host % 4}.site${host >> 2}.${domain}/${wordsOf(page, 2).join('-')}/${page}`;
  };
  const linksOf = (page) => {
    const targets = new Set([2 * page + 1, 2 * page + 2].filter((target) => target < pages));
    for (let draw = 0; targets.size < LINKS_PER_PAGE; draw++) {
      const near = (page + Math.floor(200 * chance(page, draw))) % pages;
      const target = draw < 3 ? near : Math.floor(pages * chance(page, draw) ** 3);
      if (target !== page) targets.add(target);
    }
    for (let target = 0; target < menu; target++) if (target !== page) targets.add(target);
    return [...targets].map((target) => ({ url: urlOf(target), text: wordsOf(target, 2).join(' ') }));
  };
  const numberOf = (url) => Number(url.slice(url.lastIndexOf('/') + 1));
  return {
    seed: urlOf(0),
    linksAt: (url) => linksOf(numberOf(url)),
    textAt: (url) => `${wordsOf(numberOf(url), 2).join(' ')}\n${wordsOf(numberOf(url), 12).join(' ')}`,
  };
}

// Watches product pages, and prints each price that moves. Ctrl-C stops it.
//   node examples/watch-prices.js 1h https://shop.example/kettle https://shop.example/toaster
import { watch } from 'freshet';

const [every, ...seeds] = process.argv.slice(2);
const PRICE = /[$€£¥]\s?\d[\d.,]*\d|[$€£¥]\s?\d|\d[\d.,]*\s?[€£]/g;

/** The prices on one side of a diff. */
function pricesIn({ hunks }, side) {
  const sides = hunks.map(({ spans }) => spans.filter(({ kind }) => kind === 'kept' || kind === side));
  return sides
    .flatMap(
      (spans) =>
        spans
          .map(({ text }) => text)
          .join('')
          .match(PRICE) ?? [],
    )
    .join(', ');
}

const stop = new AbortController();
process.on('SIGINT', () => stop.abort());

await watch({
  seeds,
  every,
  storage: './prices',
  scope: 'page',
  signal: stop.signal,
  onEvent({ type, outcome, url, diff }) {
    if (type !== 'visit') return;
    if (outcome === 'new') console.log(`Watching ${url}`);
    const [before, after] = diff ? [pricesIn(diff, 'removed'), pricesIn(diff, 'added')] : [];
    if (before !== after) console.log(`${url}: ${before || 'no price'} → ${after || 'no price'}`);
  },
});

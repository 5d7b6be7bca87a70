// How many labelled product pages get the right price, and what finding items and facts costs.
// Takes a folder with labels.jsonl. The prices, in price-labels.jsonl beside this file, are model-labelled from each
// page's own text. The pages are opened with scripts and network off.
import { readFileSync } from 'node:fs';
import { table } from '../../dist/cli/text/words.js';
import { extract } from '../../dist/content/extract.js';
import { factsOf } from '../../dist/content/facts/find.js';
import { structuredDataOf } from '../../dist/content/facts/structured-data.js';
import { NO_RULES } from '../../dist/model/rules.js';
import { argumentsOf, fromCaller, isHeldOut, labelsIn, withSnapshots } from './labelled-pages.js';

const { folder, flags } = argumentsOf('bench:facts');

/** A label's price is null for a page that shows none of its own. Any price found there is wrong. */
function verdictOn({ snapshot, price, currency }) {
  const found = factsOf(extract(snapshot, NO_RULES)).find(({ kind, item }) => kind === 'price' && item === null);
  if (!found) return { verdict: price === null ? 'right' : 'silent' };
  const isRight = found.value === price && [null, currency].includes(found.currency);
  return { verdict: isRight ? 'right' : 'wrong', found: `${found.value} ${found.currency}` };
}

function printScores(name, pages) {
  const judged = pages.map((page) => ({ ...page, ...verdictOn(page) }));
  const count = (wanted) => judged.filter(({ verdict }) => verdict === wanted).length;
  const priced = pages.filter(({ price }) => price !== null).length;
  console.log(
    `${name}: ${pages.length} pages, ${priced} with a price: ${count('right')} right, ${count('silent')} silent, ${count('wrong')} wrong`,
  );
  for (const { id, verdict, price, found = 'nothing' } of judged)
    if (verdict !== 'right') console.log(`  ${id} shows ${price}, and ${found} was found`);
}

/** The least processor time of each piece of work, in milliseconds. They take turns, so that all meet the same load. */
function leastTimes(works, rounds) {
  const least = works.map(() => Infinity);
  for (let round = 0; round < rounds; round++)
    works.forEach((work, at) => {
      const start = process.cpuUsage();
      work();
      const { user, system } = process.cpuUsage(start);
      least[at] = Math.min(least[at], (user + system) / 1000);
    });
  return least;
}

/** The structured data is read while extracting, so its time is moved from that to the finding. */
function costOf(name, snapshots, rounds) {
  const contents = snapshots.map((snapshot) => extract(snapshot, NO_RULES));
  const [whole, reading, finding] = leastTimes(
    [
      () => snapshots.map((one) => extract(one, NO_RULES)),
      () => snapshots.map(structuredDataOf),
      () => contents.map(factsOf),
    ],
    rounds,
  );
  const [before, added] = [whole - reading, reading + finding];
  return [name, before.toFixed(0), added.toFixed(0), `${Math.round((100 * added) / before)}%`];
}

const element = (tag, attrs, ...children) => ({ tag, attrs, children, inline: tag === 'a' || undefined });
const link = (n) => element('a', { href: `https://shop.test/${n}` }, `Kettle ${n}`);
const stock = (n) => (n % 7 ? 'In stock' : 'Sold out');
const LISTS = {
  rows: (numbers) =>
    element(
      'table',
      {},
      element('tr', {}, ...['Name', 'Price', 'Stock'].map((name) => element('th', {}, name))),
      ...numbers.map((n) =>
        element('tr', {}, ...[link(n), `$${n}.99`, stock(n)].map((cell) => element('td', {}, cell))),
      ),
    ),
  cards: (numbers) =>
    element(
      'div',
      {},
      ...numbers.map((n) =>
        element(
          'div',
          { class: 'card' },
          element('h3', {}, link(n)),
          element('p', {}, `$${n}.99`),
          element('p', {}, stock(n)),
        ),
      ),
    ),
};

const shopOf = (list, length) => ({
  url: 'https://shop.test/',
  title: 'Shop',
  declarations: { meta: [], jsonLd: [] },
  body: element('body', {}, element('h1', {}, 'Shop'), list(Array.from({ length }, (_, n) => n))),
});

const lines = readFileSync(new URL('price-labels.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n');
const prices = new Map(lines.map((line) => JSON.parse(line)).map((label) => [label.id, label]));
// The held-out pages are scored only on request, so that everyday runs cannot tune the rules to them.
const labels = labelsIn(folder)
  .filter((label) => prices.has(label.id) && (flags['held-out'] || !isHeldOut(label)))
  .map((label) => ({ ...label, ...prices.get(label.id) }));
const pages = await withSnapshots(labels, folder, flags.cache && fromCaller(flags.cache));
printScores(
  'tuning',
  pages.filter((page) => !isHeldOut(page)),
);
if (flags['held-out']) printScores('held out', pages.filter(isHeldOut));

const rows = [
  ['processor ms', 'extracting', 'items and facts', 'share'],
  costOf(
    'the labelled pages',
    pages.map(({ snapshot }) => snapshot),
    6,
  ),
  ...Object.entries(LISTS).flatMap(([name, list]) =>
    [2_000, 20_000].map((length) => costOf(`${length} ${name}`, [shopOf(list, length)], length > 2_000 ? 3 : 8)),
  ),
];
console.log(`\n${table(rows).join('\n')}`);

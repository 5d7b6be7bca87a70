// How many labelled product pages get the right price, and what finding items and facts costs.
// Takes a folder with labels.jsonl and price-labels.jsonl. The pages are opened with scripts and network off.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { table } from '../../dist/cli/text/words.js';
import { diffContents } from '../../dist/content/compare/diff.js';
import { extract } from '../../dist/content/extract.js';
import { factsOf } from '../../dist/content/facts/find.js';
import { NO_RULES } from '../../dist/model/rules.js';
import { isHeldOut, labelsIn, withSnapshots } from './labelled-pages.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'held-out': { type: 'boolean' }, cache: { type: 'string' } },
});
if (positionals.length !== 1) {
  console.error('Usage: npm run bench:facts -- FOLDER [--held-out] [--cache FOLDER]');
  process.exit(2);
}
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? '.', path);
const folder = fromCaller(positionals[0]);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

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

function processorTime(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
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
        element('tr', {}, ...[link(n), `$${n % 90}.99`, stock(n)].map((cell) => element('td', {}, cell))),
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
          element('p', {}, `$${n % 90}.99`),
          element('p', {}, stock(n)),
        ),
      ),
    ),
};

/** Median milliseconds: of extracting, of finding items and facts, and of a diff in which one item came and one went. */
function timesOf(list, length) {
  const shop = (first) => ({
    url: 'https://shop.test/',
    title: 'Shop',
    declarations: { meta: [], jsonLd: [] },
    body: element('body', {}, element('h1', {}, 'Shop'), list(Array.from({ length }, (_, n) => first + n))),
  });
  const [snapshot, later] = [shop(0), extract(shop(1), NO_RULES)];
  const content = extract(snapshot, NO_RULES);
  const works = [() => extract(snapshot, NO_RULES), () => factsOf(content), () => diffContents(content, later)];
  return works.map((work) => median([1, 2, 3].map(() => processorTime(work))));
}

const lines = readFileSync(join(folder, 'price-labels.jsonl'), 'utf8').trim().split('\n');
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

const contents = pages.map(({ snapshot }) => extract(snapshot, NO_RULES));
const overPages = [() => pages.map(({ snapshot }) => extract(snapshot, NO_RULES)), () => contents.map(factsOf)];
const row = (name, [extracting, finding, diffing]) => [
  name,
  ...[extracting, finding].map((time) => time.toFixed(0)),
  `${Math.round((100 * finding) / extracting)}%`,
  diffing?.toFixed(0) ?? '',
];
const rows = [
  ['processor ms', 'extract', 'items and facts', 'share', 'whole diff'],
  row(
    'the labelled pages',
    overPages.map((work) => median([1, 2, 3, 4, 5].map(() => processorTime(work)))),
  ),
  ...Object.entries(LISTS).flatMap(([name, list]) =>
    [2_000, 20_000].map((length) => row(`${length} ${name}`, timesOf(list, length))),
  ),
];
console.log(`\n${table(rows).join('\n')}`);

// Chooses the weights of the default strategy's signs, and validates the choice by leaving one graph out.
// Takes a folder of NAME.jsonl.gz graphs, each with a NAME.seeds.txt, and the number of weightings to try.
// Graphs whose names agree up to a hyphen come from one source, and are left out together.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readSeedsFile } from '../../dist/cli/seeds-file.js';
import { table } from '../../dist/cli/text/words.js';
import { pagerank } from '../../dist/order/pagerank.js';
import { crawlOrder } from '../../dist/simulate/crawl-order.js';
import { readGraphFile } from '../../dist/simulate/graph-file.js';
import { importanceIn, oracle } from '../../dist/simulate/importance.js';

const [folder, tries = '60'] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: node test/bench/order-fit.js FOLDER [TRIES]');
  process.exit(2);
}
/** Each weight is drawn evenly from zero up to this. */
const MOST = {
  inflow: 0.4,
  votes: 0.4,
  followers: 0.2,
  neighbours: 0.6,
  finderRank: 0.4,
  finderBrevity: 0.12,
  siblingRank: 0.9,
  siblingFinds: 0.2,
  folderFinds: 0.3,
  folderSize: 0.2,
};
/** The best few weightings are averaged, because the very best owes much to chance. */
const BEST_PART = 0.15;

const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const weightsBy = (weightOf) => Object.fromEntries(Object.keys(MOST).map((sign) => [sign, weightOf(sign)]));
let draw = 1;
function random() {
  draw = (draw * 48271) % 2147483647;
  return draw / 2147483647;
}

function inFirstQuarter({ graph, importance }, own) {
  let [visits, gathered] = [0, 0];
  for (const page of crawlOrder(graph, { own, examples: [] })) {
    gathered += importance.of(page);
    if (++visits >= Math.round(importance.pages / 4)) break;
  }
  return gathered;
}

const sources = new Map();
for (const file of readdirSync(folder).filter((name) => name.endsWith('.jsonl.gz'))) {
  const name = file.replace('.jsonl.gz', '');
  const read = await readGraphFile(join(folder, file));
  const graph = { ...read, seeds: readSeedsFile(join(folder, `${name}.seeds.txt`), read.find).map(read.find) };
  const known = { graph, importance: importanceIn(graph) };
  const [source] = name.split('-');
  sources.set(source, [
    ...(sources.get(source) ?? []),
    { ...known, best: inFirstQuarter(known, oracle(known.importance)) },
  ]);
}

const shareOn = (source, weights) =>
  mean(
    sources.get(source).map((known) => inFirstQuarter(known, (context) => pagerank(context, {}, weights)) / known.best),
  );
const names = [...sources.keys()];
const trials = Array.from({ length: Number(tries) }, () => {
  const weights = weightsBy((sign) => MOST[sign] * random());
  return { weights, shares: new Map(names.map((source) => [source, shareOn(source, weights)])) };
});

function fittedOn(chosen) {
  const merit = ({ shares }) => mean(chosen.map((source) => shares.get(source)));
  const best = trials.toSorted((a, b) => merit(b) - merit(a)).slice(0, Math.ceil(BEST_PART * trials.length));
  return weightsBy((sign) => Number(mean(best.map(({ weights }) => weights[sign])).toFixed(2)));
}

const fitted = fittedOn(names);
const rows = names.map((source) => {
  const weightings = [weightsBy(() => 0), fittedOn(names.filter((other) => other !== source)), fitted];
  return [source, ...weightings.map((weights) => shareOn(source, weights))];
});
rows.push(['mean', ...[1, 2, 3].map((column) => mean(rows.map((row) => row[column])))]);
const cells = rows.map(([source, ...shares]) => [source, ...shares.map((share) => share.toFixed(3))]);
console.log("Share of the oracle's PageRank in the first 25% of the crawl:");
console.log(table([['source', 'no signs', 'left out', 'fitted'], ...cells]).join('\n'));
console.log(fitted);

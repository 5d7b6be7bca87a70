// How much importance each strategy gathers early, and how many on-topic pages `topic` finds.
// Takes a folder of NAME.jsonl.gz graphs, each with a NAME.seeds.txt.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readSeedsFile } from '../../dist/cli/seeds-file.js';
import { table } from '../../dist/cli/text/words.js';
import { readJsonLines } from '../../dist/simulate/json-lines.js';
import { OrderSimulation } from '../../dist/simulate/order.js';

if (!process.argv[2]) {
  console.error('Usage: npm run bench:order -- FOLDER');
  process.exit(2);
}
const folder = resolve(process.env.INIT_CWD ?? '.', process.argv[2]);
const atQuarter = ({ curves }) => Object.fromEntries(curves.map(({ name, gathered }) => [name, gathered[25]]));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The labels are read here alone: the simulator never sees them. */
async function topicRows(path, simulation, pages) {
  const labels = new Map();
  await readJsonLines(path, ({ url, title, topic }) => title && topic && labels.set(url, topic));
  const hits = (label, settings) =>
    [...simulation.visits(settings)].slice(0, Math.round(pages / 10)).filter((url) => labels.get(url) === label).length;
  return [...new Set(labels.values())].sort().map((label) => {
    const topic = label.replaceAll('_', ' ');
    return { topic, bfs: hits(label, { strategy: 'bfs' }), focused: hits(label, { topic }) };
  });
}

const rows = [['graph', 'pages', 'bfs', 'dfs', 'large-sites', 'opic', 'K=100', 'pagerank', 'oracle', 'gap closed']];
const topicReports = [];
for (const file of readdirSync(folder).filter((name) => name.endsWith('.jsonl.gz'))) {
  const name = file.replace('.jsonl.gz', '');
  const simulation = await OrderSimulation.open(join(folder, file));
  simulation.startFrom(readSeedsFile(join(folder, `${name}.seeds.txt`), simulation.pageAt));
  const comparison = simulation.compare({});
  const { bfs, dfs, 'large-sites': largeSites, opic, pagerank, oracle } = atQuarter(comparison);
  const plain = atQuarter(simulation.compare({ recomputeEvery: 100 })).pagerank;
  const shares = [bfs, dfs, largeSites, opic, plain, pagerank, oracle].map((share) => share.toFixed(4));
  const gapClosed = oracle > plain ? `${Math.round((100 * (pagerank - plain)) / (oracle - plain))}%` : 'no gap';
  rows.push([name, `${comparison.pages}`, ...shares, gapClosed]);

  const topics = await topicRows(join(folder, file), simulation, comparison.pages);
  if (topics.length === 0) continue;
  const [byBfs, byTopic] = [sum(topics.map((row) => row.bfs)), sum(topics.map((row) => row.focused))];
  const meanRatio = sum(topics.map((row) => row.focused / Math.max(row.bfs, 1))) / topics.length;
  topicReports.push(
    `\nOn-topic pages in the first 10% of ${name}:`,
    ...table([['words', 'bfs', 'topic'], ...topics.map((row) => Object.values(row).map(String))]),
    `In all, ${byTopic} against ${byBfs}: ${(byTopic / byBfs).toFixed(2)} times.`,
    `The mean of the topics' ratios, with none counted as one, is ${meanRatio.toFixed(1)}.`,
  );
}
console.log(['Share of true PageRank in the first 25% of the crawl:', ...table(rows), ...topicReports].join('\n'));

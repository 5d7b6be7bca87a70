import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { checkSettings } from '../../model/check-settings.js';
import { counted } from '../../model/counted.js';
import { describeFileError, FreshetError } from '../../model/errors.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import { type Comparison, OrderSimulation } from '../../simulate/order.js';
import { type CommonFlags, flagOf } from '../flags.js';
import { paint, print, printEach } from '../output.js';
import { readSeedsFile } from '../seeds-file.js';
import { orderPlot } from '../text/order-plot.js';
import { table } from '../text/words.js';

/** Any other flag is a setting. */
interface SimulateFlags extends CommonFlags {
  readonly seeds?: string;
  readonly plot?: string;
}

const PERCENTS = [10, 25, 50];

export async function simulateOrderCommand(graph: string | undefined, flags: SimulateFlags): Promise<void> {
  const { storage, json, seeds, plot, ...typed } = flags;
  const settings = checkSettings(typed, flagOf);
  if (plot !== undefined && [graph, seeds].some((input) => input !== undefined && resolve(input) === resolve(plot)))
    throw new FreshetError('usage', `--plot would overwrite ${plot}, which is an input; name another file.`);
  const simulation = await OrderSimulation.open(graph ?? storage, { mustBeStorage: graph === undefined });
  try {
    if (seeds !== undefined) simulation.startFrom(readSeedsFile(seeds, simulation.pageAt));
    if (json) await printEach(simulation.visits(settings), (url) => jsonLine({ type: 'visit', url }));
    if (json && plot === undefined) return;
    const comparison = simulation.compare(settings);
    if (!json) print(comparisonText(comparison));
    if (plot !== undefined) writePlot(plot, comparison);
  } finally {
    simulation.close();
  }
}

function comparisonText({ pages, links, seeds, isTopicOfSeeds, curves }: Comparison): string {
  const [heading = '', ...rows] = table([
    ['strategy', ...PERCENTS.map((percent) => `${percent}%`)],
    ...curves.map(({ name, gathered }) => [name, ...PERCENTS.map((percent) => (gathered[percent] ?? 0).toFixed(3))]),
  ]);
  return [
    `${counted(pages, 'page')} and ${counted(links, 'link')} can be reached from ${counted(seeds, 'seed')}.`,
    'The share of their importance (true PageRank) that is gathered in the first part of the crawl:',
    '',
    paint('bold', heading),
    ...rows,
    '',
    'The oracle knows every true rank, and always takes the best queued page.',
    ...(isTopicOfSeeds ? ['With no --topic, the seeds stand in as its examples.'] : []),
  ].join('\n');
}

function writePlot(path: string, comparison: Comparison): void {
  try {
    writeFileSync(path, orderPlot(comparison));
  } catch (error) {
    throw new FreshetError('failure', `Cannot write ${path}: ${describeFileError(error)}.`);
  }
  process.stderr.write(`${oneLine(`Wrote the plot to ${path}.`)}\n`);
}

import { resolve } from 'node:path';
import { checkSettings } from '../../model/check-settings.js';
import { counted } from '../../model/counted.js';
import { FreshetError } from '../../model/errors.js';
import { jsonLine } from '../../model/printable.js';
import { type Comparison, OrderSimulation } from '../../simulate/order.js';
import { type CommonFlags, flagOf } from '../arguments.js';
import { log, print, printEach, saveFile } from '../output.js';
import { readSeedsFile } from '../seeds-file.js';
import { orderPlot } from '../text/order-plot.js';
import { headedTable } from '../text/words.js';

/** Any other flag is a setting. */
interface SimulateFlags extends CommonFlags {
  readonly seeds?: string;
  readonly plot?: string;
}

const PERCENTS = [10, 25, 50];

export async function run(graph: string | undefined, flags: SimulateFlags): Promise<void> {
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
    if (plot === undefined) return;
    saveFile(plot, orderPlot(comparison));
    log(`Wrote the plot to ${plot}.`);
  } finally {
    simulation.close();
  }
}

function comparisonText({ pages, links, seeds, isTopicOfSeeds, curves }: Comparison): string {
  const rows = headedTable([
    ['strategy', ...PERCENTS.map((percent) => `${percent}%`)],
    ...curves.map(({ name, gathered }) => [name, ...PERCENTS.map((percent) => (gathered[percent] ?? 0).toFixed(3))]),
  ]);
  return [
    `${counted(pages, 'page')} and ${counted(links, 'link')} can be reached from ${counted(seeds, 'seed')}.`,
    'The share of their importance (true PageRank) that is gathered in the first part of the crawl:',
    '',
    ...rows,
    '',
    'The oracle knows every true rank, and always takes the best queued page.',
    ...(isTopicOfSeeds ? ['With no --topic, the seeds serve as its examples.'] : []),
  ].join('\n');
}

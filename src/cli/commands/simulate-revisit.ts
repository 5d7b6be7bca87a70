import { checkSettings } from '../../model/check-settings.js';
import { counted } from '../../model/counted.js';
import { formatDuration } from '../../model/duration.js';
import { isoTime } from '../../model/page.js';
import { jsonLine } from '../../model/printable.js';
import { RevisitSimulation } from '../../simulate/revisit.js';
import { type CommonFlags, flagOf } from '../arguments.js';
import { print, printEach } from '../output.js';
import { headedTable } from '../text/words.js';

/** Any other flag is a setting. */
interface SimulateFlags extends CommonFlags {
  readonly until?: number;
}

export async function run(trace: string | undefined, flags: SimulateFlags): Promise<void> {
  const { storage, json, until, ...typed } = flags;
  const settings = checkSettings(typed, flagOf);
  const simulation = await RevisitSimulation.open(trace ?? storage, settings, until, {
    mustBeStorage: trace === undefined,
  });
  if (json) await printEach(simulation.visits(), ({ url, at }) => jsonLine({ type: 'visit', url, at: isoTime(at) }));
  else print(await comparisonText(simulation));
}

async function comparisonText(simulation: RevisitSimulation): Promise<string> {
  const { trace, budget, setup, isStored } = simulation;
  const percent = (part: number | null, digits: number): string =>
    part === null ? '-' : `${(100 * part).toFixed(digits)}%`;
  const rows = headedTable([
    ['policy', 'visits', 'freshness', 'delay', 'saved'],
    ...(await simulation.compare()).map(({ policy, visits, freshness, delay, saved }) => [
      policy,
      visits.toLocaleString('en'),
      percent(freshness, 2),
      delay === null ? '-' : formatDuration(delay),
      percent(saved, 1),
    ]),
  ]);
  return [
    `${counted(trace.length, 'page')} until ${isoTime(setup.until).slice(0, 10)}, with a budget of ${counted(budget, 'visit')}.`,
    '',
    ...rows,
    '',
    'freshness  the part of the time in which a copy was up to date',
    'delay      the mean time from a change to the visit that saw it',
    "saved      against uniform visits of equal freshness, over all their phases; uniform's own is the luck of one phase",
    "oracle     the best even visits for each page's true rate; a policy can pass it only by noticing when changes fall",
    'A simulation has no text to search, so impact falls back to history.',
    ...(isStored
      ? ['The history is what this crawl saw: at most one change between two visits, at an estimated time.']
      : []),
  ].join('\n');
}

// What each way of confirming a change buys: false alarms, missed edits and loads, with all of them and without each.
// The simulation is seeded and needs no browser. Given a folder with pairs/, histories/ and pages/, it judges those
// saved pages instead, which are opened with scripts and network off.
import { resolve } from 'node:path';
import { table } from '../../dist/cli/text/words.js';
import { conclude } from '../../dist/content/compare/conclude.js';
import { viewOf } from '../../dist/content/compare/view.js';
import { HOLD, weigh } from '../../dist/content/compare/weigh.js';
import { NO_RULES } from '../../dist/model/rules.js';
import { NOISES, simulatedPage } from './noisy-pages.js';
import { outcomesOf, restylings, savedSequences } from './saved-changes.js';

const PAGES_OF_EACH_NOISE = 25;
const VISITS = 30;
const SECONDS_PER_LOAD = 0.3;

const ALL = { hold: HOLD, learns: true, ticks: true, damps: true };
const holding = (hold) => ({ ...ALL, hold: { ...HOLD, ...hold } });
const everyHold = (loads) => holding(Object.fromEntries(Object.keys(HOLD).map((name) => [name, loads])));
const VARIANTS = {
  'all mechanisms': ALL,
  'no hold beside noise': holding({ besideNoise: HOLD.plain }),
  'no hold for suspects': holding({ suspect: HOLD.plain }),
  'no hold for known noise': holding({ knownToMove: HOLD.suspect }),
  'no learned noise': { ...ALL, learns: false },
  'no clock tick': { ...ALL, ticks: false },
  'no flap damping': { ...ALL, damps: false },
  'every hold 2': everyHold(2),
  'every hold 5': everyHold(5),
  'one load, no confirmation': { ...ALL, trustsFirstLoad: true },
};

/** One page's stored state, and its visits as the crawler judges them. */
class Watched {
  noise = { unsteady: [] };

  constructor(variant, first) {
    Object.assign(this, { variant, versions: [viewOf(first.content)] });
  }

  /** `load(number, seconds)` gives `{ content }`. */
  visit(load) {
    const { hold, learns, ticks, damps, trustsFirstLoad } = this.variant;
    const unsteady = learns ? this.noise.unsteady : [];
    const known = { ...NO_RULES, stored: this.versions.at(-1), earlier: () => this.versions.at(-2), unsteady };
    const loads = [];
    let weighing;
    for (let seconds = 0; !weighing || weighing.verdict === 'unsure'; seconds += SECONDS_PER_LOAD) {
      if (ticks && weighing?.mayBeClock) seconds++;
      loads.push(viewOf(load(loads.length, seconds).content));
      weighing = weigh(known, loads, hold);
      if (trustsFirstLoad && weighing.verdict === 'unsure')
        weighing = { verdict: 'changed', diff: {}, unsteady: [], counters: [], passedOver: [] };
    }
    const { diff, noise } = conclude({ ...weighing, isReturn: damps && weighing.isReturn }, this.noise, 0);
    this.noise = noise;
    if (diff) this.versions.push(loads.at(-1));
    return { isChanged: diff !== undefined, loads: loads.length };
  }
}

function simulate(variant, noise) {
  const counts = { quiet: 0, alarms: 0, edits: 0, missed: 0, loads: 0 };
  for (let seed = 0; seed < PAGES_OF_EACH_NOISE; seed++) {
    const visits = simulatedPage(noise, seed, VISITS + 1);
    const page = new Watched(variant, visits[0].load(0, 0));
    let stored = visits[0].truth;
    for (const { truth, isEdited, load } of visits.slice(1)) {
      const { isChanged, loads } = page.visit(load);
      counts.loads += loads;
      counts.edits += isEdited;
      counts.missed += isEdited && (!isChanged || truth === stored);
      counts.quiet += !isEdited;
      // A late report of a real edit is no false alarm.
      counts.alarms += isChanged && truth === stored;
      if (isChanged) stored = truth;
    }
  }
  return counts;
}

/** Gives a row of the table, and the steps that went wrong. */
function judgeSaved(sequences, seesMarkup) {
  const steps = sequences.flatMap(({ id, loads, labels }) =>
    outcomesOf(loads, seesMarkup).map((outcome, step) => ({ id, step, outcome, label: labels[step] })),
  );
  const cells = ['same', 'changed', 'broken'].map((label) => {
    const labelled = steps.filter((step) => step.label === label);
    return `${labelled.filter(({ outcome }) => outcome !== label).length} of ${labelled.length}`;
  });
  return { cells, wrong: steps.filter(({ id, outcome, label }) => id && outcome !== label) };
}

function printTotals(title, results) {
  const rows = results.map(([name, parts]) => {
    const [quiet, alarms, edits, missed, loads] = ['quiet', 'alarms', 'edits', 'missed', 'loads'].map((key) =>
      parts.reduce((sum, counts) => sum + counts[key], 0),
    );
    return [name, `${alarms} of ${quiet}`, `${missed} of ${edits}`, (loads / (quiet + edits)).toFixed(2)];
  });
  console.log(`${table([[title, 'false alarms', 'missed edits', 'loads a visit'], ...rows]).join('\n')}\n`);
}

if (process.argv[2]) {
  const sequences = await savedSequences(resolve(process.env.INIT_CWD ?? '.', process.argv[2]));
  const { histories, pairs, pages } = Object.fromEntries(
    ['histories', 'pairs', 'pages'].map((name) => [name, sequences.filter(({ set }) => set === name)]),
  );
  const rows = [['saved pages', 'false alarms', 'missed edits', 'missed notices']];
  for (const [name, some] of Object.entries({ histories, pairs, restyled: pages.flatMap(restylings) })) {
    const { cells, wrong } = judgeSaved(some, true);
    rows.push([name, ...cells], [`${name}, by blocks alone`, ...judgeSaved(some, false).cells]);
    for (const { id, step, outcome, label } of wrong) console.log(`${id}, step ${step + 1}: ${outcome}, not ${label}`);
  }
  console.log(table(rows).join('\n'));
} else {
  const noises = Object.keys(NOISES);
  const variants = Object.entries(VARIANTS);
  const results = variants.map(([name, variant]) => [name, noises.map((noise) => simulate(variant, noise))]);
  printTotals('simulated', results);
  const byNoise = results.map(([name, parts]) => [name, ...parts.map(({ alarms, missed }) => `${alarms}/${missed}`)]);
  console.log(table([['false alarms/missed edits', ...noises], ...byNoise]).join('\n'));
}

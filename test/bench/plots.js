// Draws the plots of docs/explanation/strategies-and-policies.md. Takes a folder that holds graphs/ and traces/.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { RevisitSimulation } from '../../dist/simulate/revisit.js';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const PLOTS = fileURLToPath(new URL('../../docs/explanation/plots', import.meta.url));
const GRAPHS = ['pgdocs', 'epa'];
const TRACES = { astro: "Astro's docs", endoflife: 'endoflife.date' };
const UNTIL = Date.parse('2026-08-01');
/** The budgets, as `--every` in days. */
const DAYS = [29, 17, 11, 7, 5];
/** `impact` is left out, since it equals `history` where there is no text to search. */
const STROKES = {
  adaptive: 'stroke="#0072b2"',
  cluster: 'stroke="#009e73"',
  history: 'stroke="#e69f00"',
  site: 'stroke="#cc79a7"',
  uniform: 'stroke="#56b4e9"',
  oracle: 'stroke="#222" stroke-dasharray="5 4"',
};

/** Each policy's freshness in percent, at each of `DAYS`. */
async function curvesOf(trace) {
  const curves = new Map(Object.keys(STROKES).map((policy) => [policy, []]));
  for (const days of DAYS) {
    const simulation = await RevisitSimulation.open(trace, { every: `${days}d` }, UNTIL);
    for (const { policy, freshness } of await simulation.compare()) curves.get(policy)?.push(100 * freshness);
  }
  return curves;
}

/** Laid out as the plot of `simulate order` is. */
function freshnessPlot(title, curves) {
  const lowest = Math.min(...[...curves.values()].flat());
  const step = lowest > 90 ? 1 : 5;
  const floor = step * Math.floor(lowest / step);
  const x = (days) => (70 + (520 * DAYS.at(-1)) / days).toFixed(1);
  const y = (percent) => (50 + (380 * (100 - percent)) / (100 - floor)).toFixed(1);
  const levels = Array.from({ length: (100 - floor) / step + 1 }, (_, index) => floor + step * index);
  const bestFirst = [...curves].sort(([, a], [, b]) => b.at(-1) - a.at(-1));
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 490" width="740" height="490" font-family="sans-serif" font-size="13" role="img">',
    `<title>${title}</title>`,
    '<rect width="740" height="490" fill="#fff"/>',
    `<text x="70" y="30" font-size="16" font-weight="bold">${title}</text>`,
    ...levels.flatMap((level) => [
      `<path d="M70 ${y(level)}H590" stroke="#ddd"/>`,
      `<text x="62" y="${y(level)}" dy="4" text-anchor="end">${level}%</text>`,
    ]),
    ...DAYS.flatMap((days) => [
      `<path d="M${x(days)} 50V430" stroke="#ddd"/>`,
      `<text x="${x(days)}" y="450" text-anchor="middle">${days}d</text>`,
    ]),
    '<text x="330" y="474" text-anchor="middle">Budget, as --every (more visits to the right)</text>',
    '<text transform="translate(20 240) rotate(-90)" text-anchor="middle">Freshness</text>',
    ...bestFirst.flatMap(([policy, percents], row) => [
      `<polyline points="${DAYS.map((days, index) => `${x(days)},${y(percents[index])}`).join(' ')}" fill="none" stroke-width="2" ${STROKES[policy]}/>`,
      `<path d="M610 ${60 + 22 * row}h24" stroke-width="2" ${STROKES[policy]}/>`,
      `<text x="642" y="${64 + 22 * row}">${policy}</text>`,
    ]),
    '</svg>\n',
  ].join('\n');
}

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: node test/bench/plots.js FOLDER');
  process.exit(2);
}
for (const name of GRAPHS) {
  const [graph, seeds] = ['jsonl.gz', 'seeds.txt'].map((ending) => join(folder, 'graphs', `${name}.${ending}`));
  const plot = join(PLOTS, `order-${name}.svg`);
  execFileSync(process.execPath, [CLI, 'simulate', 'order', graph, '--seeds', seeds, '--plot', plot], {
    stdio: 'inherit',
  });
}
for (const [name, site] of Object.entries(TRACES)) {
  const curves = await curvesOf(join(folder, 'traces', `${name}.jsonl.gz`));
  writeFileSync(join(PLOTS, `revisit-${name}.svg`), freshnessPlot(`Freshness against budget: ${site}`, curves));
  for (const [policy, percents] of curves) console.log(name, policy, ...percents.map((percent) => percent.toFixed(2)));
}

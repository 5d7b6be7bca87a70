// Each policy on recorded histories, the periods that new pages are given, and `impact` on a generated site.
// Takes a folder of NAME.jsonl.gz traces, and the date at which they end.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { table } from '../../dist/cli/text/words.js';
import { POLICY_NAMES } from '../../dist/model/choices.js';
import { DAY, formatDuration } from '../../dist/model/duration.js';
import { RevisitSimulation } from '../../dist/simulate/revisit.js';
import { revisitRun } from '../../dist/simulate/revisit-run.js';
import { choosingTimes } from './choosing.js';
import { searchStaleness } from './generated-site.js';
import { liveWatch } from './live-watch.js';

const [typed, date] = process.argv.slice(2);
if (!typed || Number.isNaN(Date.parse(date))) {
  console.error('Usage: npm run bench:revisit -- FOLDER END_DATE');
  process.exit(2);
}
const folder = resolve(process.env.INIT_CWD ?? '.', typed);
const until = Date.parse(date);
const percent = (part, digits = 1) => `${(100 * part).toFixed(digits)}%`;
const show = (rows) => console.log(`${table(rows).join('\n')}\n`);

/** How badly the rate that a new page is given at birth foretells its first 90 days: the mean Poisson deviance. */
function devianceAtBirth({ trace, setup }, policy) {
  const start = trace.reduce((first, { created }) => Math.min(first, created), Infinity);
  const deviances = [];
  const onBorn = (page, { rate }) => {
    const { created, deleted, changes } = trace[page];
    const end = Math.min(created + 90 * DAY, deleted, until);
    if (created < start + 4 * setup.every || end <= created) return;
    const [seen, expected] = [changes.filter((at) => at <= end).length, rate * (end - created)];
    deviances.push(2 * ((seen > 0 ? seen * Math.log(seen / expected) : 0) - seen + expected));
  };
  for (const _ of revisitRun(trace, { ...setup, policy }, { onBorn }));
  return [deviances.length, deviances.reduce((sum, one) => sum + one, 0) / deviances.length];
}

const rows = [['trace', 'every', 'policy', 'visits', 'freshness', 'delay', 'saved', 'seconds']];
const births = [['trace', 'every', 'new pages', 'cluster', 'site']];
for (const file of readdirSync(folder).filter((name) => name.endsWith('.jsonl.gz'))) {
  for (const every of ['7d', '30d']) {
    const name = file.replace('.jsonl.gz', '');
    const simulation = await RevisitSimulation.open(join(folder, file), { every }, until);
    for (const policy of POLICY_NAMES.filter((one) => one !== 'impact')) {
      const start = performance.now();
      const { visits, freshness, delay, saved } = simulation.score(policy);
      const seconds = ((performance.now() - start) / 1000).toFixed(1);
      rows.push([
        name,
        every,
        policy,
        `${visits}`,
        percent(freshness, 2),
        formatDuration(delay),
        percent(saved),
        seconds,
      ]);
    }
    const [[count, byCluster], [, bySite]] = ['cluster', 'site'].map((policy) => devianceAtBirth(simulation, policy));
    births.push([name, every, `${count}`, byCluster.toFixed(3), bySite.toFixed(3)]);
  }
}
show(rows);
console.log("The deviance of a new page's first rate; lower is better.");
show(births);
console.log('A generated site: the part of the top 30 results that is stale, weighted to the top.');
show([
  ['policy', 'visits', 'stale'],
  ...['uniform', 'history', 'adaptive', 'impact'].map((policy) => {
    const { visits, staleness } = searchStaleness(policy);
    return [policy, `${visits}`, percent(staleness)];
  }),
]);
const { median, longest } = choosingTimes(1_000_000);
console.log(
  `Choosing the next 1,000 visits among 1,000,000 pages: median ${median.toFixed(1)} ms, longest ${longest.toFixed(1)} ms`,
);

const { busy, calm } = await liveWatch();
console.log(
  `A live watch, in one minute: ${busy.join(' and ')} visits to the two busy pages, ${Math.min(...calm)} to ${Math.max(...calm)} to each other`,
);

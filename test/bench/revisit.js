// Each policy on recorded histories, the periods that new pages are given, and `impact` on a generated site.
// Takes a folder of NAME.jsonl.gz traces, and the date at which they end.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { table } from '../../dist/cli/text/words.js';
import { POLICY_NAMES } from '../../dist/model/choices.js';
import { DAY } from '../../dist/model/duration.js';
import { lifetimeOf } from '../../dist/simulate/freshness.js';
import { oracleScore } from '../../dist/simulate/oracle.js';
import { rowOf, scorePolicy } from '../../dist/simulate/policy-score.js';
import { revisitRun } from '../../dist/simulate/revisit-run.js';
import { readTraceFile } from '../../dist/simulate/trace-file.js';
import { choosingTimes } from './choosing.js';
import { searchStaleness } from './generated-site.js';
import { liveWatch } from './live-watch.js';
import { policyCost } from './policy-cost.js';

const BUDGETS = [5, 7, 11, 17];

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
function devianceAtBirth(trace, setup, policy) {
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

/** The visits that a policy saves, as a mean over the budgets. */
function meanSaved(trace, policy) {
  const saved = BUDGETS.map((days) => {
    const setup = { policy, every: days * DAY, until };
    if (policy !== 'oracle') return scorePolicy({ trace, setup }).saved;
    return rowOf(policy, oracleScore(trace, setup, lifetimeOf(trace, until) / setup.every), trace, until).saved;
  });
  return saved.reduce((sum, one) => sum + one) / saved.length;
}

const traces = new Map();
for (const file of readdirSync(folder).filter((name) => name.endsWith('.jsonl.gz')))
  traces.set(file.replace('.jsonl.gz', ''), await readTraceFile(join(folder, file)));
const births = [['trace', 'new pages', 'cluster', 'site']];
for (const [name, trace] of traces) {
  const setup = { every: 7 * DAY, until };
  const [[count, byCluster], [, bySite]] = ['cluster', 'site'].map((policy) => devianceAtBirth(trace, setup, policy));
  births.push([name, `${count}`, byCluster.toFixed(3), bySite.toFixed(3)]);
}
if (traces.size > 1) traces.set('together', [...traces.values()].flat());
const columns = [...POLICY_NAMES.filter((name) => name !== 'impact'), 'oracle'];
console.log(`Visits saved, as a mean over --every ${BUDGETS.join('d, ')}d.`);
show([
  ['trace', ...columns],
  ...[...traces].map(([name, trace]) => [name, ...columns.map((policy) => percent(meanSaved(trace, policy)))]),
]);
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

for (const policy of ['adaptive', 'history']) {
  const { seconds, megabytes } = policyCost(policy, 300_000);
  console.log(
    `${policy} learns 300,000 pages and a revisit to each in ${seconds.toFixed(1)} s and ${megabytes.toFixed(0)} MB`,
  );
}

const { busy, calm } = await liveWatch();
console.log(
  `A live watch, in one minute: ${busy.join(' and ')} visits to the two busy pages, ${Math.min(...calm)} to ${Math.max(...calm)} to each other`,
);

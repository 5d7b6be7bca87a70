import { counted } from '../../model/counted.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import { VERSION } from '../../model/product.js';
import type { LostRuleRecord } from '../../queries/lost-rules.js';
import { hasCrawl, readStatus } from '../../queries/queries.js';
import type { WorkerState } from '../../queries/run-state.js';
import type { Status } from '../../queries/status.js';
import type { Trouble } from '../../queries/watch-health.js';
import { flagOf, type WatchFlags } from '../arguments.js';
import { paint, print } from '../output.js';
import { forecastRows } from '../text/forecast.js';
import { fromNow, localTime, quoted, skipCounts, stateCounts, table } from '../text/words.js';

const SITES_SHOWN = 10;

export async function run({
  storage,
  json,
  redis,
  watch,
  check,
}: WatchFlags & { redis?: string; check?: boolean }): Promise<void> {
  const listed =
    redis === undefined ? undefined : (await (await import('../../engine/run/remote.js')).reachRedis(redis)).workers;
  if (listed && !hasCrawl(storage))
    return print(json ? jsonLine({ type: 'status', workers: listed }) : workersText(listed).join('\n'));
  const stored = readStatus(storage, watch);
  const workers = listed?.map((one) => stored.workers?.find(({ name }) => name === one.name) ?? one) ?? stored.workers;
  print(json ? jsonLine({ ...stored, workers }) : statusText({ ...stored, workers }));
  if (check && stored.troubles.length > 0) process.exitCode = 1;
}

function workersText(workers: readonly WorkerState[]): string[] {
  const noteOn = ({ version, visits }: WorkerState): string => {
    if (version !== VERSION) return oneLine(`version ${version}, not ${VERSION}`);
    return visits === null ? '' : counted(visits, 'visit');
  };
  const rows = workers.map((worker) => [oneLine(worker.name), counted(worker.tabs, 'tab'), noteOn(worker)]);
  return [paint('bold', 'Workers'), ...table(rows.length > 0 ? rows : [['none']], '  ')];
}

function statusText(status: Status): string {
  const { pages, skipped, sites, pagesPerSecond, lastVisitAt, freshness, due, undelivered, workers } = status;
  const overview = [
    ['Pages', stateCounts(pages)],
    ['Skipped', skipCounts(skipped)],
    ['Last visit', lastVisitAt ? localTime(lastVisitAt) : ''],
    ['Rate', pagesPerSecond === null ? '' : `${pagesPerSecond.toFixed(1)} pages a second`],
    ['Freshness', freshness === null ? '' : `about ${Math.round(100 * freshness)}% of the stored pages are up to date`],
    ['Due now', counted(due, 'page')],
    ['Undelivered', undelivered > 0 ? counted(undelivered, 'notification') : ''],
  ];
  const section = (title: string, rows: readonly string[][]): string[] =>
    rows.length > 0 ? ['', paint('bold', title), ...table(rows, '  ')] : [];
  const more = sites.length > SITES_SHOWN ? [[`and ${sites.length - SITES_SHOWN} more`]] : [];
  const dueNext = status.dueNext.map(({ url, at }) => [fromNow(at), url]);
  const problems = status.problems.map((one) => [counted(one.pages, 'page'), oneLine(one.reason), one.example]);
  return [
    ...table(overview.filter(([, value]) => value !== '')),
    ...section('Not up', status.troubles.map(troubleRow)),
    ...section('Receivers that fail', status.failingReceivers.map(failingRow)),
    ...section('Set aside', status.setAside.map(setAsideRow)),
    ...section('Sites', [...sites.slice(0, SITES_SHOWN).map((site) => [site.site, stateCounts(site.pages)]), ...more]),
    ...(workers ? ['', ...workersText(workers)] : []),
    ...section('What to expect', forecastRows(status.forecasts)),
    ...section('Due next', dueNext),
    ...section('Problems', problems),
    ...section(
      'Conditions that cannot hold',
      status.priceless.map(({ watch, condition, example }) => [
        oneLine(`${watch}: --when ${condition} finds no price on ${example}`),
      ]),
    ),
    ...section(
      'Rules that have lost their place',
      status.lostRules.flatMap(lostRuleText).map((line) => [oneLine(line)]),
    ),
  ].join('\n');
}

function troubleRow({ watch, site, state, reason, since }: Trouble): string[] {
  return [watch === site ? site : `${watch}: ${site}`, `${state} since ${localTime(since)}`, oneLine(reason ?? '')];
}

function failingRow({ receiver, reason, notBefore }: Status['failingReceivers'][number]): string[] {
  return [receiver, reason, notBefore ? `asked for a pause until ${localTime(notBefore)}` : ''].map(oneLine);
}

function setAsideRow({ receiver, reason, count, example }: Status['setAside'][number]): string[] {
  return [counted(count, 'notification'), receiver, reason, example].map(oneLine);
}

function lostRuleText({ number, field, value, held, holds, pages, example, since }: LostRuleRecord): string[] {
  const fault = holds === null ? 'no longer matches' : 'now matches something else';
  const former = held === '' ? '' : `: it matched "${held}"`;
  return [
    `${number === null ? 'The setting' : `Rule ${number},`} ${flagOf(field)} ${quoted(value)}${number === null ? '' : ','} ${fault} on ${counted(pages, 'page')}`,
    `↳ ${example} since ${localTime(since)}${former}${holds === null ? '' : `, and now "${holds}"`}`,
  ];
}

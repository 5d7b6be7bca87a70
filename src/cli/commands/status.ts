import { readStatus } from '../../engine/queries.js';
import type { Status } from '../../engine/views/status.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import { VERSION } from '../../model/product.js';
import type { CommonFlags } from '../flags.js';
import { paint, print } from '../output.js';
import { counted, fromNow, localTime, skipCounts, stateCounts, table } from '../text/words.js';

const SITES_SHOWN = 10;

export async function statusCommand({ storage, json, redis }: CommonFlags & { redis?: string }): Promise<void> {
  let status = readStatus(storage);
  if (redis !== undefined) {
    const { workers } = await (await import('../../engine/run/remote.js')).reachRedis(redis);
    status = {
      ...status,
      workers: workers.map((listed) => status.workers?.find(({ name }) => name === listed.name) ?? listed),
    };
  }
  print(json ? jsonLine(status) : statusText(status));
}

function statusText({
  pages,
  skipped,
  sites,
  pagesPerSecond,
  lastVisitAt,
  freshness,
  due,
  undelivered,
  workers,
  dueNext,
  problems,
}: Status): string {
  const overview = [
    ['Pages', stateCounts(pages)],
    ['Skipped', skipCounts(skipped)],
    ['Last visit', lastVisitAt ? localTime(lastVisitAt) : ''],
    ['Rate', pagesPerSecond === null ? '' : `${pagesPerSecond.toFixed(1)} pages a second`],
    ['Freshness', freshness === null ? '' : `about ${Math.round(100 * freshness)}% of the stored pages are up to date`],
    ['Due now', counted(due, 'page')],
    ['Workers', workers?.length === 0 ? 'none' : ''],
    ['Undelivered', undelivered > 0 ? counted(undelivered, 'notification') : ''],
  ];
  const section = (title: string, rows: readonly string[][]): string[] =>
    rows.length > 0 ? ['', paint('bold', title), ...table(rows, '  ')] : [];
  const more = sites.length > SITES_SHOWN ? [[`and ${sites.length - SITES_SHOWN} more`]] : [];
  return [
    ...table(overview.filter(([, value]) => value !== '')),
    ...section('Sites', [...sites.slice(0, SITES_SHOWN).map((site) => [site.site, stateCounts(site.pages)]), ...more]),
    ...section(
      'Workers',
      (workers ?? []).map(({ name, version, tabs, visits }) => [
        oneLine(name),
        counted(tabs, 'tab'),
        version !== VERSION
          ? oneLine(`version ${version}, not ${VERSION}`)
          : visits === null
            ? ''
            : counted(visits, 'visit'),
      ]),
    ),
    ...section(
      'Due next',
      dueNext.map(({ url, at }) => [fromNow(at), url]),
    ),
    ...section(
      'Problems',
      problems.map(({ reason, pages: count, example }) => [counted(count, 'page'), oneLine(reason), example]),
    ),
  ].join('\n');
}

import { HEALTH_STATES } from '../model/watch.js';
import type { Totals } from '../queries/totals.js';
import type { WatchRecord } from '../queries/watches.js';

type Labels = Readonly<Record<string, string>>;
type Series = readonly (readonly [labels: Labels, value: number])[];
type Metric = [name: string, help: string, series: Series | number | null | undefined];

const secondsOf = (time: string): number => Date.parse(time) / 1000;

const byLabel = (label: string, counts: Readonly<Record<string, number>>): Series =>
  Object.entries(counts).map(([name, count]) => [{ [label]: name }, count]);

function labelText(labels: Labels): string {
  const escaped = (value: string): string => value.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n');
  const pairs = Object.entries(labels).map(([name, value]) => `${name}="${escaped(value)}"`);
  return pairs.length > 0 ? `{${pairs.join(',')}}` : '';
}

/** These have names of their own, since a label more on a storage's series would break the sums that people make of it. */
function watchMetrics(watches: readonly WatchRecord[]): Metric[] {
  const each = (seriesOf: (watch: WatchRecord) => Series): Series =>
    watches.flatMap((watch) =>
      seriesOf(watch).map(([labels, value]) => [{ watch: watch.name, ...labels }, value] as const),
    );
  const times = (field: 'lastVisitAt' | 'lastChangeAt' | 'nextVisitAt'): Series =>
    each(({ [field]: time }) => (time === null ? [] : [[{}, secondsOf(time)]]));
  const healthOf = ({ health }: WatchRecord): Series =>
    health.flatMap(({ site, state: now }) =>
      HEALTH_STATES.map((state) => [{ site, state }, Number(state === now)] as const),
    );
  return [
    ['watch_paused', 'Whether a watch is paused.', each(({ state }) => [[{}, Number(state === 'paused')]])],
    ['watch_health', "Whether a watch's site is in that state.", each(healthOf)],
    ['watch_pages', "A watch's pages by state.", each(({ pages }) => byLabel('state', pages))],
    ['watch_last_visit_timestamp_seconds', "When a watch's latest visit ended.", times('lastVisitAt')],
    ['watch_last_change_timestamp_seconds', "When a watch's latest change was found.", times('lastChangeAt')],
    ['watch_next_visit_timestamp_seconds', "When a watch's next visit is planned.", times('nextVisitAt')],
  ];
}

/** In Prometheus's text format. No label names a page, so the series grow only with the watches and their sites. */
export function metricsOf(crawl: Totals | null, watches: readonly WatchRecord[], isRunning: boolean): string {
  const lastVisit = crawl?.lastVisitAt ? secondsOf(crawl.lastVisitAt) : undefined;
  const metrics: Metric[] = [
    ['running', 'Whether a crawl, refresh or watch holds the storage.', Number(isRunning)],
    ['paused', 'Whether that run is paused.', Number(crawl?.run?.isPaused === true)],
    ['workers', 'The workers of a run with --redis.', crawl?.run?.workers?.length],
    ['pages', 'Pages by state.', crawl && byLabel('state', crawl.pages)],
    ['skipped_pages', 'Skipped pages by reason.', crawl && byLabel('reason', crawl.skipped)],
    ['sites', 'Sites that have pages.', crawl?.sites],
    ['due_pages', 'Pages whose revisit is due.', crawl?.due],
    ['visits_total', 'Visits that the storage has seen.', crawl?.visits],
    ['changes', 'Changes that the storage keeps.', crawl?.changes],
    ['freshness_ratio', 'The estimated share of stored pages that are current.', crawl?.freshness],
    ['last_visit_timestamp_seconds', 'When the latest visit ended.', lastVisit],
    ['undelivered_notifications', 'Notifications that their receivers have not taken.', crawl?.undelivered],
    ...(watches.length > 0 ? watchMetrics(watches) : []),
  ];
  return metrics
    .flatMap(([short, help, series]) => {
      if (series === null || series === undefined) return [];
      const name = `freshet_${short}`;
      const values: Series = typeof series === 'number' ? [[{}, series]] : series;
      return [
        `# HELP ${name} ${help}\n`,
        `# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n`,
        ...values.map(([labels, value]) => `${name}${labelText(labels)} ${value}\n`),
      ];
    })
    .join('');
}

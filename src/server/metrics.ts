import type { Overview } from '../queries/overview.js';

type Series = readonly (readonly [labels: string, value: number])[];

const byLabel = (label: string, counts: Readonly<Record<string, number>>): Series =>
  Object.entries(counts).map(([name, count]) => [`{${label}="${name}"}`, count]);

/** In Prometheus's text format. No label comes from crawled data, so the number of series is bounded. */
export function metricsOf(crawl: Overview | null, isRunning: boolean): string {
  const lastVisit = crawl?.lastVisitAt ? Date.parse(crawl.lastVisitAt) / 1000 : undefined;
  const metrics: [name: string, help: string, series: Series | number | null | undefined][] = [
    ['running', 'Whether a crawl, refresh or watch holds the storage.', Number(isRunning)],
    ['paused', 'Whether that run is paused.', Number(crawl?.run?.isPaused === true)],
    ['workers', 'The workers of a run with --redis.', crawl?.workers?.length],
    ['pages', 'Pages by state.', crawl && byLabel('state', crawl.pages)],
    ['skipped_pages', 'Skipped pages by reason.', crawl && byLabel('reason', crawl.skipped)],
    ['sites', 'Sites that have pages.', crawl?.siteCount],
    ['due_pages', 'Pages whose revisit is due.', crawl?.due],
    ['visits_total', 'Visits that the storage has seen.', crawl?.visits],
    ['changes', 'Changes that the storage keeps.', crawl?.changes],
    ['freshness_ratio', 'The estimated share of stored pages that are current.', crawl?.freshness],
    ['last_visit_timestamp_seconds', 'When the latest visit ended.', lastVisit],
    ['undelivered_notifications', 'Notifications that their receivers have not taken.', crawl?.undelivered],
  ];
  return metrics
    .flatMap(([short, help, series]) => {
      if (series === null || series === undefined) return [];
      const name = `freshet_${short}`;
      const values = typeof series === 'number' ? [['', series]] : series;
      return [
        `# HELP ${name} ${help}\n`,
        `# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n`,
        ...values.map(([labels, value]) => `${name}${labels} ${value}\n`),
      ];
    })
    .join('');
}

import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { counted, duration, number, percent, RECENT_SPANS, rounded, shortUrl } from '../format.js';
import { hrefOf } from '../location.js';
import { AlertFaults } from '../parts/alert-faults.js';
import { Card, Line } from '../parts/basics.js';
import { Choice, PageLink, When } from '../parts/cells.js';
import { ChangeList } from '../parts/change-list.js';
import { Chart, type Point } from '../parts/chart.js';
import { Empty, Title } from '../parts/states.js';

type Crawl = NonNullable<Answers['overview']['crawl']>;

const SPANS = [...RECENT_SPANS, ['30d', 'Last 30 days']] as const;
const SITES_SHOWN = 8;
/** Each has its label, the class of its cells, and its figure. */
const SITE_COLUMNS: readonly (readonly [string, string, (site: Crawl['sites'][number]) => number])[] = [
  ['Stored', 'number', ({ pages }) => pages.ok],
  ['Queued', 'number wide', ({ pages }) => pages.queued],
  ['Failing', 'number', ({ failing }) => failing],
  ['Skipped', 'number wide', ({ pages }) => pages.skipped],
];

export function OverviewScreen({
  crawl,
  span,
  onSpan,
}: {
  crawl: Crawl;
  span: string;
  onSpan(to: string): void;
}): VNode {
  const { history, latestChanges, latestEntries, latestPages } = crawl;
  const pointsOf = (name: 'visitsPerMinute' | 'freshness'): Point[] => history.map((one) => [one.at, one[name]]);
  const seeAll = (title: string, href: string): VNode => (
    <a href={href} aria-label={`${title}: see all`}>
      See all
    </a>
  );
  return (
    <>
      <div class="heading">
        <Title>Overview</Title>
        <Choice label="Charts" value={span} options={SPANS} onChoose={onSpan} />
      </div>
      <AlertFaults {...crawl} />
      <Progress {...crawl} />
      <Figures {...crawl} />
      <div class="columns">
        <Chart title="Visits a minute" format={rounded} points={pointsOf('visitsPerMinute')} />
        <Chart title="Estimated freshness" format={percent} top={1} points={pointsOf('freshness')} />
      </div>
      <div class="columns">
        <Card title="Latest changes" aside={latestChanges.length > 0 && seeAll('Latest changes', hrefOf('changes'))}>
          {latestChanges.length > 0 ? (
            <ChangeList changes={latestEntries.slice(0, 6)} />
          ) : (
            <Empty title="No changes yet">When a revisit finds other words on a page, they appear here.</Empty>
          )}
        </Card>
        <div class="stack">
          <Workers {...crawl} />
          <Forecasts {...crawl} />
          <Sites {...crawl} />
          <Failures {...crawl} />
          <Card title="Latest pages" aside={seeAll('Latest pages', hrefOf('pages', { sort: 'visitedAt' }))}>
            {latestPages.length === 0 && <Empty title="No page is stored yet" />}
            <ul class="rows">
              {latestPages.slice(0, 5).map(({ url, title, visitedAt }) => (
                <Line key={url} aside={<When at={visitedAt} />}>
                  {' '}
                  <PageLink url={url} title={title} />
                </Line>
              ))}
            </ul>
          </Card>
        </div>
      </div>
    </>
  );
}

function Progress({ run }: Crawl): VNode | null {
  const notices = run?.notices.filter(({ at }) => Date.now() - Date.parse(at) < 3_600_000) ?? [];
  if (!run || (run.waiting === 0 && notices.length === 0)) return null;
  return (
    <section class="card stack" aria-label="Progress">
      {run.waiting > 0 && (
        <label class="progress">
          {run.isPaused ? 'Paused' : 'Visiting'}: {number(run.visited)} visited, {number(run.waiting)} waiting
          <progress value={run.visited} max={run.visited + run.waiting} />
        </label>
      )}
      {notices.map(({ at, message }) => (
        <Line key={at + message} as="p" aside={<When at={at} />}>
          {' '}
          <span>{message}</span>
        </Line>
      ))}
    </section>
  );
}

function Figures({ pages, siteCount, freshness, changes, latestChanges, due, dueNext, problemPages }: Crawl): VNode {
  const [latest] = latestChanges;
  const next = pages.queued + due === 0 ? dueNext[0] : undefined;
  const oldestFirst = hrefOf('pages', { state: 'ok', sort: 'visitedAt', order: 'asc' });
  const figure = (label: string, value: string, href: string, note: string, at?: string): VNode => (
    <a class="card" href={href}>
      <span>{label}</span>
      <strong>{value}</strong>
      <small>
        {note} {at && <When at={at} />}
      </small>
    </a>
  );
  const waiting = next ? 'next visit' : `${number(pages.queued)} new, ${number(due)} due`;
  return (
    <div class="figures">
      {figure('Stored pages', number(pages.ok), hrefOf('pages', { state: 'ok' }), `on ${counted(siteCount, 'site')}`)}
      {figure('Changes', number(changes), hrefOf('changes'), latest ? 'latest' : 'none yet', latest?.at)}
      {figure('Freshness', freshness === null ? '–' : percent(freshness), oldestFirst, 'likely still current')}
      {figure('Waiting', number(pages.queued + due), hrefOf('queue'), waiting, next?.at)}
      {figure('Failing', number(problemPages), hrefOf('pages', { problem: '*' }), `and ${number(pages.gone)} gone`)}
    </div>
  );
}

function Workers({ workers }: Crawl): VNode | null {
  if (!workers) return null;
  return (
    <Card title="Workers">
      {workers.length === 0 && (
        <p class="muted">
          None is connected. Start one with <code>freshet worker --redis URL</code>.
        </p>
      )}
      <ul class="rows">
        {workers.map(({ name, tabs, visits }) => (
          <Line key={name} aside={`${counted(tabs, 'tab')}, ${counted(visits ?? 0, 'visit')}`}>
            {' '}
            <bdi>{name}</bdi>
          </Line>
        ))}
      </ul>
    </Card>
  );
}

function Forecasts({ forecasts }: Crawl): VNode | null {
  if (forecasts.length === 0) return null;
  return (
    <Card title="What to expect">
      <table>
        <thead>
          <tr>
            <th>Budget</th>
            <th class="number">Freshness</th>
            <th class="number">Median time to find an edit</th>
          </tr>
        </thead>
        <tbody>
          {forecasts.map(({ budget, freshness, medianDelay }) => (
            <tr key={budget}>
              <td class="main">{budget < 1 ? 'Half' : budget > 1 ? 'Twice' : 'As now'}</td>
              <td class="number">{percent(freshness)}</td>
              <td class="number">{medianDelay === null ? '–' : duration(medianDelay)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Sites({ sites, siteCount }: Crawl): VNode {
  return (
    <Card title="Sites">
      <table>
        <thead>
          <tr>
            <th>Site</th>
            {SITE_COLUMNS.map(([name, kind]) => (
              <th key={name} class={kind}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sites.slice(0, SITES_SHOWN).map((row) => (
            <tr key={row.site}>
              <td class="main">
                <a href={hrefOf('pages', { site: row.site })}>
                  <bdi>{row.site}</bdi>
                </a>
              </td>
              {SITE_COLUMNS.map(([name, kind, figureOf]) => (
                <td key={name} class={kind}>
                  {number(figureOf(row))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {siteCount > SITES_SHOWN && <p class="muted">and {number(siteCount - SITES_SHOWN)} smaller ones</p>}
    </Card>
  );
}

function Failures({ problems, problemPages }: Crawl): VNode {
  const others = problemPages - problems.reduce((sum, { pages }) => sum + pages, 0);
  return (
    <Card title="Failures by cause">
      {problems.length === 0 && <p class="muted">Nothing is failing.</p>}
      <ul class="rows">
        {problems.map(({ reason, pages, example }) => (
          <Line key={reason} aside={counted(pages, 'page')}>
            {' '}
            <a class="page-link" href={hrefOf('pages', { problem: reason })}>
              <bdi>{reason}</bdi>
              <small>such as {shortUrl(example)}</small>
            </a>
          </Line>
        ))}
      </ul>
      {others > 0 && <a href={hrefOf('pages', { problem: '*' })}>and {counted(others, 'page')} with other causes</a>}
    </Card>
  );
}

import type { ComponentChildren, VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { counted, number, percent, rounded, shortUrl } from '../format.js';
import { hrefOf } from '../location.js';
import { Choice, PageLink, When } from '../parts/cells.js';
import { ChangeList } from '../parts/change-list.js';
import { Chart } from '../parts/chart.js';
import { Empty, Title } from '../parts/states.js';

type Crawl = NonNullable<Answers['overview']['crawl']>;

const SPANS = [
  ['1h', 'Last hour'],
  ['1d', 'Last day'],
  ['7d', 'Last week'],
  ['30d', 'Last 30 days'],
] as const;
const SITES_SHOWN = 8;

export function OverviewScreen({
  crawl,
  span,
  onSpan,
}: {
  crawl: Crawl;
  span: string;
  onSpan(span: string): void;
}): VNode {
  const { history, latestChanges, latestPages } = crawl;
  return (
    <>
      <div class="heading">
        <Title>Overview</Title>
        <Choice label="Charts" value={span} options={SPANS} onChoose={onSpan} />
      </div>
      <Progress {...crawl} />
      <Figures {...crawl} />
      <div class="columns">
        <Chart
          title="Visits a minute"
          format={rounded}
          points={history.map(({ at, visitsPerMinute }) => [at, visitsPerMinute])}
        />
        <Chart
          title="Estimated freshness"
          format={percent}
          top={1}
          points={history.map(({ at, freshness }) => [at, freshness])}
        />
      </div>
      <div class="columns">
        <Card title="Latest changes" more={latestChanges.length > 0 ? hrefOf('changes') : undefined}>
          {latestChanges.length > 0 ? (
            <ChangeList changes={latestChanges.slice(0, 6)} />
          ) : (
            <Empty title="No changes yet">When a revisit finds other words on a page, they appear here.</Empty>
          )}
        </Card>
        <div class="stack">
          <Workers {...crawl} />
          <Sites {...crawl} />
          <Failures {...crawl} />
          <Card title="Latest pages" more={hrefOf('pages', { sort: 'visitedAt' })}>
            {latestPages.length === 0 && <Empty title="No page is stored yet" />}
            <ul class="rows">
              {latestPages.slice(0, 5).map(({ url, title, visitedAt }) => (
                <li key={url} class="line">
                  <PageLink url={url} title={title} />
                  <span class="aside">
                    <When at={visitedAt} />
                  </span>
                </li>
              ))}
            </ul>
          </Card>
        </div>
      </div>
    </>
  );
}

function Card({
  title,
  more,
  children,
}: {
  title: string;
  more?: string | undefined;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {more && (
          <a href={more} aria-label={`${title}: see all`}>
            See all
          </a>
        )}
      </header>
      {children}
    </section>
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
        <p key={at + message} class="line">
          <span>{message}</span>
          <span class="aside">
            <When at={at} />
          </span>
        </p>
      ))}
    </section>
  );
}

function Figures({ pages, siteCount, freshness, changes, latestChanges, due, dueNext, problemPages }: Crawl): VNode {
  const figures: [string, string, ComponentChildren, string][] = [
    ['Stored pages', number(pages.ok), `on ${counted(siteCount, 'site')}`, hrefOf('pages', { state: 'ok' })],
    [
      'Changes',
      number(changes),
      latestChanges[0] ? (
        <>
          latest <When at={latestChanges[0].at} />
        </>
      ) : (
        'none yet'
      ),
      hrefOf('changes'),
    ],
    [
      'Freshness',
      freshness === null ? '–' : percent(freshness),
      'likely still current',
      hrefOf('pages', { state: 'ok', sort: 'visitedAt', order: 'asc' }),
    ],
    [
      'Waiting',
      number(pages.queued + due),
      pages.queued + due === 0 && dueNext[0] ? (
        <>
          next visit <When at={dueNext[0].at} />
        </>
      ) : (
        `${number(pages.queued)} new, ${number(due)} due`
      ),
      hrefOf('queue'),
    ],
    ['Failing', number(problemPages), `and ${number(pages.gone)} gone`, hrefOf('pages', { problem: '*' })],
  ];
  return (
    <div class="figures">
      {figures.map(([label, value, note, href]) => (
        <a key={label} class="card" href={href}>
          <span>{label}</span>
          <strong>{value}</strong>
          <small>{note}</small>
        </a>
      ))}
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
          <li key={name} class="line">
            <bdi>{name}</bdi>
            <span class="aside">
              {counted(tabs, 'tab')}, {counted(visits ?? 0, 'visit')}
            </span>
          </li>
        ))}
      </ul>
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
            {['Stored', 'Queued', 'Failed', 'Skipped'].map((name) => (
              <th key={name} class="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sites.slice(0, SITES_SHOWN).map(({ site, pages }) => (
            <tr key={site}>
              <td class="main">
                <a class="page-link" href={hrefOf('pages', { site })}>
                  <bdi>{site}</bdi>
                </a>
              </td>
              {(['ok', 'queued', 'failed', 'skipped'] as const).map((state) => (
                <td key={state} class="number">
                  {number(pages[state])}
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

function Failures({ problems }: Crawl): VNode {
  return (
    <Card title="Failures by cause">
      {problems.length === 0 && <p class="muted">Nothing is failing.</p>}
      <ul class="rows">
        {problems.map(({ reason, pages, example }) => (
          <li key={reason} class="line">
            <a class="page-link" href={hrefOf('pages', { problem: reason })}>
              <bdi>{reason}</bdi>
              <small>as at {shortUrl(example)}</small>
            </a>
            <span class="aside">{counted(pages, 'page')}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

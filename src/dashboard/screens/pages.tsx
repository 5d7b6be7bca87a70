import type { VNode } from 'preact';
import type { Answers, PageState } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { rounded } from '../format.js';
import { filterBy, hrefOf, type Place } from '../location.js';
import { Button } from '../parts/basics.js';
import { Badge, Choice, PageLink, Pager, When } from '../parts/cells.js';
import { SearchBox } from '../parts/search-box.js';
import { Answer, Empty, Title } from '../parts/states.js';
import { WatchChoice } from '../parts/watch-choice.js';

const SIZE = 50;
const STATES: readonly PageState[] = ['ok', 'queued', 'failed', 'gone', 'redirected', 'skipped', 'file'];
/** Each has its sort key, its label, the order that a first click gives, and the class of its cells. */
const COLUMNS = [
  ['title', 'Page', 'asc', ''],
  ['state', 'State', 'asc', ''],
  ['importance', 'Importance', 'desc', 'number wide'],
  ['version', 'Versions', 'desc', 'number wide'],
  ['changedAt', 'Changed', 'desc', 'number'],
  ['visitedAt', 'Visited', 'desc', 'number wide'],
  ['nextVisitAt', 'Next visit', 'asc', 'number wide'],
] as const;

export function PagesScreen({ query, sites }: { query: Place['query']; sites: readonly string[] }): VNode {
  const { q, watch, state, site, problem, sort = 'importance', order = 'desc', offset = '0' } = query;
  const list = useAnswer(
    'pages',
    { q, watch, state, site, problem, sort, order, offset, limit: SIZE },
    { every: 5000 },
  );
  const all = (names: readonly string[]): [string, string][] => ['', ...names].map((name) => [name, name || 'All']);
  const [direction, reversed] = order === 'asc' ? (['ascending', 'desc'] as const) : (['descending', 'asc'] as const);
  const heading = ([name, label, first, kind]: (typeof COLUMNS)[number]): VNode => (
    <th key={name} class={kind} aria-sort={name === sort ? direction : undefined}>
      <Button onClick={() => filterBy({ sort: name, order: name === sort ? reversed : first })}>{label}</Button>
    </th>
  );
  return (
    <>
      <Title>Pages</Title>
      <div class="filters">
        <SearchBox hint="Search titles, addresses and text" text={q ?? ''} onSearch={(text) => filterBy({ q: text })} />
        <WatchChoice watch={watch} />
        <Choice label="State" value={state} options={all(STATES)} onChoose={(value) => filterBy({ state: value })} />
        {(sites.length > 1 || site) && (
          <Choice label="Site" value={site} options={all(sites)} onChoose={(value) => filterBy({ site: value })} />
        )}
        {problem && (
          <Button class="chip" title="Remove this filter" onClick={() => filterBy({ problem: undefined })}>
            {problem === '*' ? 'Failing' : problem} ✕
          </Button>
        )}
      </div>
      <Answer of={list}>
        {({ total, pages }) => (
          <section class="card" aria-busy={list.isLoading}>
            {total === 0 ? (
              <Empty title="No page matches">
                <a href={hrefOf('pages')}>Show all pages</a>
              </Empty>
            ) : (
              <>
                <table>
                  <thead>
                    <tr>{COLUMNS.map(heading)}</tr>
                  </thead>
                  <tbody>
                    {pages.map((page) => (
                      <Row key={page.url} {...page} />
                    ))}
                  </tbody>
                </table>
                <Pager offset={Number(offset)} size={SIZE} total={total} />
              </>
            )}
          </section>
        )}
      </Answer>
    </>
  );
}

function Row(page: Answers['pages']['pages'][number]): VNode {
  const note = page.reason ?? (page.lastError && `The last visit failed: ${page.lastError}`);
  return (
    <tr>
      <td class="main">
        <PageLink url={page.url} title={page.title} />
        {note && <small class="note">{note}</small>}
      </td>
      <td>
        <Badge word={page.state} />
      </td>
      <td class="number wide">{page.importance === null ? '–' : rounded(page.importance)}</td>
      <td class="number wide">{page.version || '–'}</td>
      <td class="number">
        <When at={page.changedAt} />
      </td>
      <td class="number wide">
        <When at={page.visitedAt} />
      </td>
      <td class="number wide">
        <When at={page.nextVisitAt} isPlan />
      </td>
    </tr>
  );
}

import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Answers, PageState } from '../../server/answers.js';
import { useAnswer, useWindowEvent } from '../api.js';
import { rounded } from '../format.js';
import { amend, hrefOf, type Place } from '../location.js';
import { Button } from '../parts/basics.js';
import { Badge, Choice, PageLink, Pager, When } from '../parts/cells.js';
import { Answer, Empty, Title } from '../parts/states.js';

const SIZE = 50;
const TYPING_PAUSE = 200;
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
  const { q, state, site, problem, sort = 'importance', order = 'desc', offset = '0' } = query;
  const list = useAnswer('pages', { q, state, site, problem, sort, order, offset, limit: SIZE }, { every: 5000 });
  const filter = (changes: Place['query']): void => amend({ ...changes, offset: undefined });
  const all = (names: readonly string[]): [string, string][] => ['', ...names].map((name) => [name, name || 'All']);
  const [direction, reversed] = order === 'asc' ? (['ascending', 'desc'] as const) : (['descending', 'asc'] as const);
  const heading = ([name, label, first, kind]: (typeof COLUMNS)[number]): VNode => (
    <th key={name} class={kind} aria-sort={name === sort ? direction : undefined}>
      <Button onClick={() => filter({ sort: name, order: name === sort ? reversed : first })}>{label}</Button>
    </th>
  );
  return (
    <>
      <Title>Pages</Title>
      <div class="filters">
        <SearchBox text={q ?? ''} onSearch={(text) => filter({ q: text })} />
        <Choice label="State" value={state} options={all(STATES)} onChoose={(value) => filter({ state: value })} />
        {sites.length > 1 && (
          <Choice label="Site" value={site} options={all(sites)} onChoose={(value) => filter({ site: value })} />
        )}
        {problem && (
          <Button class="chip" title="Remove this filter" onClick={() => filter({ problem: undefined })}>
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

/** The slash key focuses it. */
function SearchBox({ text, onSearch }: { text: string; onSearch(text: string): void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);
  useEffect(() => {
    if (input.current && document.activeElement !== input.current) input.current.value = text;
  }, [text]);
  useEffect(() => () => clearTimeout(timer.current), []);
  useWindowEvent('keydown', (event: KeyboardEvent) => {
    if (event.key !== '/' || (event.target as Element).matches('input, select, textarea')) return;
    event.preventDefault();
    input.current?.focus();
  });
  const onInput = (): void => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => onSearch(input.current?.value ?? ''), TYPING_PAUSE);
  };
  return (
    <input
      ref={input}
      type="search"
      maxLength={1000}
      aria-label="Search"
      aria-keyshortcuts="/"
      placeholder="Search titles, addresses and text"
      onInput={onInput}
    />
  );
}

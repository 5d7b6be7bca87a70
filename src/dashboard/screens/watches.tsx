import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Answers, WatchSummary } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { number } from '../format.js';
import { filterBy, hrefOf, type Place } from '../location.js';
import { Choice, Pager } from '../parts/cells.js';
import { Dialog } from '../parts/dialog.js';
import { SearchBox } from '../parts/search-box.js';
import { Answer, Empty, Title } from '../parts/states.js';
import { EditWatch } from '../watch/edit-watch.js';
import { RemoveWatch } from '../watch/remove-watch.js';
import { WatchRow } from '../watch/watch-row.js';
import { Welcome } from './welcome.js';

const SIZE = 50;
const SORTS = [
  ['attention', 'Needs attention'],
  ['name', 'Name'],
  ['lastChangeAt', 'Last change'],
  ['nextVisitAt', 'Next visit'],
] as const;

const filtersOf = ({ all, troubled, unread, paused }: Answers['watches']['counts']): [string, string][] => [
  ['', `All (${number(all)})`],
  ['troubled', `In trouble (${number(troubled)})`],
  ['unread', `With unread changes (${number(unread)})`],
  ['paused', `Paused (${number(paused)})`],
];

export function WatchesScreen({ query, isRunning }: { query: Place['query']; isRunning: boolean }): VNode {
  const { q, only, sort = 'attention', offset = '0' } = query;
  const list = useAnswer('watches', { q, only, sort, offset, limit: SIZE }, { every: 2000 });
  // The dialogs belong to the screen, so that they stay open while the rows move.
  const [edited, edit] = useState<WatchSummary>();
  const [removed, remove] = useState<string>();
  if (list.value?.counts.all === 0) return <Welcome />;
  return (
    <Answer of={list}>
      {({ total, counts, watches }) => (
        <>
          <Title>Watches</Title>
          {!isRunning && counts.paused < counts.all && (
            <p class="notice">
              Nothing is running, so no page is visited. Choose “Start watching”, or run freshet yourself.
            </p>
          )}
          <div class="filters">
            <SearchBox hint="Search names and addresses" text={q ?? ''} onSearch={(text) => filterBy({ q: text })} />
            <Choice
              label="Show"
              value={only}
              options={filtersOf(counts)}
              onChoose={(value) => filterBy({ only: value })}
            />
            <Choice label="Order" value={sort} options={SORTS} onChoose={(value) => filterBy({ sort: value })} />
          </div>
          <section class="card">
            {watches.length === 0 && (
              <Empty title="No watch matches">
                <a href={hrefOf('')}>Show all watches</a>
              </Empty>
            )}
            <ul class="rows" aria-label="Watches">
              {watches.map((watch) => (
                <WatchRow
                  key={watch.name}
                  watch={watch}
                  onEdit={() => edit(watch)}
                  onRemove={() => remove(watch.name)}
                />
              ))}
            </ul>
            {total > SIZE && <Pager offset={Number(offset)} size={SIZE} total={total} />}
          </section>
          {edited && (
            <Dialog title={`Edit “${edited.name}”`} onClose={() => edit(undefined)}>
              {(close) => <EditWatch watch={edited} onClose={close} />}
            </Dialog>
          )}
          {removed !== undefined && (
            <Dialog title={`Remove “${removed}”?`} onClose={() => remove(undefined)}>
              {(close) => <RemoveWatch name={removed} onClose={close} />}
            </Dialog>
          )}
        </>
      )}
    </Answer>
  );
}

import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { pageHref } from '../location.js';
import { Card, Line } from '../parts/basics.js';
import { Badge, When } from '../parts/cells.js';

type Visit = Answers['page']['visits'][number];
type Entry = Pick<Visit, 'at' | 'version'> & { outcome: Visit['outcome'] | 'restored'; via?: string; count: number };

const VIA_NAMES: Readonly<Record<string, string>> = {
  render: 'rendered',
  route: 'routed',
  parse: 'parsed',
  revalidate: 'no render',
};

const WITH_VERSION: ReadonlySet<Entry['outcome']> = new Set(['new', 'changed', 'restored']);

/** Merges runs of unchanged or failed visits, and adds the versions whose visits are no longer stored. */
function entriesOf({ visits, versions }: Answers['page']): Entry[] {
  const entries: Entry[] = [];
  for (const visit of visits) {
    const last = entries.at(-1);
    if (last?.outcome === visit.outcome && (visit.outcome === 'same' || visit.outcome === 'error')) last.count++;
    else entries.push({ ...visit, outcome: visit.isRestored ? 'restored' : visit.outcome, count: 1 });
  }
  const listed = new Set(entries.flatMap(({ outcome, version }) => (WITH_VERSION.has(outcome) ? version : [])));
  const older = versions.filter(({ version }) => !listed.has(version)).reverse();
  return [
    ...entries,
    ...older.map(({ at, version }): Entry => ({ at, version, outcome: version > 1 ? 'changed' : 'new', count: 1 })),
  ];
}

export function Timeline(page: Answers['page']): VNode {
  return (
    <Card title="Timeline">
      {page.visits.length === 0 && <p class="muted">It has not been visited.</p>}
      <ol class="rows timeline">
        {entriesOf(page).map(({ at, outcome, version, via, count }) => (
          <Line key={at + outcome} aside={<When at={at} />}>
            {' '}
            <Badge word={outcome} />
            {version !== null && WITH_VERSION.has(outcome) ? (
              <a href={pageHref(page.url, outcome === 'changed' ? { tab: 'changes', to: version } : { version })}>
                Version {version}
              </a>
            ) : (
              <span class="muted">{count > 1 ? `${count} visits` : VIA_NAMES[via ?? '']}</span>
            )}
          </Line>
        ))}
      </ol>
    </Card>
  );
}

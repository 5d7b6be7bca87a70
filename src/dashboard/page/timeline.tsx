import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { pageHref } from '../location.js';
import { Card, Line } from '../parts/basics.js';
import { Badge, When } from '../parts/cells.js';

type Entry = Pick<Answers['page']['visits'][number], 'at' | 'outcome' | 'version'> & { via?: string; count: number };

const VIA_NAMES: Readonly<Record<string, string>> = {
  render: 'rendered',
  route: 'routed',
  parse: 'parsed',
  revalidate: 'no render',
};

/** Merges runs of unchanged or failed visits, and adds the versions whose visits are no longer stored. */
function entriesOf({ visits, versions }: Answers['page']): Entry[] {
  const entries: Entry[] = [];
  for (const visit of visits) {
    const last = entries.at(-1);
    if (last?.outcome === visit.outcome && (visit.outcome === 'same' || visit.outcome === 'error')) last.count++;
    else entries.push({ ...visit, count: 1 });
  }
  const listed = new Set(
    entries.flatMap(({ outcome, version }) => (outcome === 'new' || outcome === 'changed' ? version : [])),
  );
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
            {version !== null && (outcome === 'changed' || outcome === 'new') ? (
              <a href={pageHref(page.url, outcome === 'new' ? { version } : { tab: 'changes', to: version })}>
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

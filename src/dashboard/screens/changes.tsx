import type { VNode } from 'preact';
import { useAnswer } from '../api.js';
import { RECENT_SPANS } from '../format.js';
import { amend, type Place } from '../location.js';
import { Choice, Pager } from '../parts/cells.js';
import { ChangeList } from '../parts/change-list.js';
import { Answer, Empty, Title } from '../parts/states.js';

const SIZE = 30;
const SPANS = [['', 'Any time'], ...RECENT_SPANS] as const;

export function ChangesScreen({ query: { since, offset = '0' } }: { query: Place['query'] }): VNode {
  const list = useAnswer('changes', { since, offset, limit: SIZE }, { every: 3000 });
  return (
    <>
      <div class="heading">
        <Title>Changes</Title>
        <Choice label="From" value={since} options={SPANS} onChoose={(since) => amend({ since, offset: '' })} />
      </div>
      <Answer of={list}>
        {({ total, changes }) => (
          <section class="card">
            {total === 0 ? (
              <Empty title={since ? 'Nothing changed in that time' : 'No changes yet'}>
                A change is found at a revisit. Menus, ads and times such as “5 minutes ago” do not count.
              </Empty>
            ) : (
              <>
                <ChangeList changes={changes} />
                <Pager offset={Number(offset)} size={SIZE} total={total} />
              </>
            )}
          </section>
        )}
      </Answer>
    </>
  );
}

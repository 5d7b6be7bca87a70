import type { VNode } from 'preact';
import { send, useAnswer } from '../api.js';
import { number, RECENT_SPANS } from '../format.js';
import { filterBy, type Place } from '../location.js';
import { Button } from '../parts/basics.js';
import { Choice, Pager } from '../parts/cells.js';
import { ChangeList } from '../parts/change-list.js';
import { Answer, Empty, Title } from '../parts/states.js';
import { act } from '../parts/toasts.js';
import { WatchChoice } from '../parts/watch-choice.js';

const SIZE = 30;
const SPANS = [['', 'Any time'], ...RECENT_SPANS] as const;

export function ChangesScreen({ query: { watch, since, unread, offset = '0' } }: { query: Place['query'] }): VNode {
  const list = useAnswer('changes', { watch, since, unread, offset, limit: SIZE, entries: 'true' }, { every: 3000 });
  const kinds = [
    ['', 'All'],
    ['true', `Unread (${number(list.value?.unread ?? 0)})`],
  ] as const;
  // A change that is newer than those on the screen has not been seen, and stays unread.
  const until = list.value?.changes[0]?.at;
  const markAll = (): void => act(send('changes/read', { until, watch: watch || undefined }));
  return (
    <>
      <div class="heading">
        <Title>Changes</Title>
        <Button disabled={!until || !list.value?.unread || list.isLoading} onClick={markAll}>
          {offset === '0' ? 'Mark all as read' : 'Mark these and older as read'}
        </Button>
      </div>
      <div class="filters">
        <WatchChoice watch={watch} />
        <Choice label="Show" value={unread} options={kinds} onChoose={(value) => filterBy({ unread: value })} />
        <Choice label="From" value={since} options={SPANS} onChoose={(value) => filterBy({ since: value })} />
      </div>
      <Answer of={list}>
        {({ total, changes }) => (
          <section class="card">
            {total === 0 ? (
              <Empty title={unread ? 'Nothing is unread' : since ? 'Nothing changed in that time' : 'No changes yet'}>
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

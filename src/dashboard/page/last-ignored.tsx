import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { sentence } from '../format.js';
import { Card } from '../parts/basics.js';
import { When } from '../parts/cells.js';

export function LastIgnored({ lastIgnored }: Answers['page']): VNode | null {
  if (!lastIgnored) return null;
  return (
    <Card title="Last ignored" aside={<When at={lastIgnored.at} />}>
      <dl>
        {lastIgnored.differences.map(({ reason, meaning, before, after }) => (
          <div key={reason + before + after}>
            <dt>{sentence(meaning)}</dt>
            <dd class="spans" dir="auto">
              {before && <del>{before}</del>} {after && <ins>{after}</ins>}
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

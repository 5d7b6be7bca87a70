import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { pageHref } from '../location.js';
import { Badge, PageLink, When } from './cells.js';
import { Spans } from './spans.js';

export function ChangeList({ changes }: { changes: readonly Answers['changes']['changes'][number][] }): VNode {
  return (
    <ul class="rows changes">
      {changes.map(({ url, title, kind, at, version, headline, hunk, wordsAdded, wordsRemoved }) => (
        <li key={`${url} ${at}`}>
          <div class="line">
            <Badge word={kind} />
            <PageLink url={url} title={title} href={pageHref(url, hunk ? { tab: 'changes', to: version } : {})} />
            <span class="aside">
              <When at={at} />
              {hunk && (
                <small>
                  +{wordsAdded} −{wordsRemoved} words
                </small>
              )}
            </span>
          </div>
          {hunk && (
            <p>
              <bdi>{headline}</bdi>
            </p>
          )}
          {hunk && (
            <Spans spans={hunk.spans.some((span) => span.kind !== 'kept') ? hunk.spans : hunk.targets} context={60} />
          )}
        </li>
      ))}
    </ul>
  );
}

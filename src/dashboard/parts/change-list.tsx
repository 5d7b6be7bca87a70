import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { send } from '../api.js';
import { pageHref } from '../location.js';
import { Button } from './basics.js';
import { Badge, PageLink, When } from './cells.js';
import { Spans } from './spans.js';
import { act } from './toasts.js';

const markAsRead = (url: string, at: string): void => act(send('changes/read', { url, at }));

/** Opening a change marks it as read. */
export function ChangeList({ changes }: { changes: readonly Answers['changes']['changes'][number][] }): VNode {
  return (
    <ul class="rows changes">
      {changes.map(
        ({ url, title, kind, at, version, headline, hunk, wordsAdded, wordsRemoved, isRead, movedFrom, movedTo }) => (
          <li key={`${url} ${at}`} class={isRead ? 'read' : 'unread'}>
            <div class="line">
              <Badge word={movedFrom || movedTo ? 'moved' : kind} />
              <PageLink
                url={url}
                title={title}
                href={pageHref(url, hunk ? { tab: 'changes', to: version } : {})}
                onOpen={() => isRead || markAsRead(url, at)}
              />
              <span class="aside">
                <When at={at} />
                {hunk && (
                  <small>
                    +{wordsAdded} −{wordsRemoved} words
                  </small>
                )}
              </span>
              <Button
                class="dot"
                aria-label={`Mark as read: ${title || url}`}
                title="Mark as read"
                onClick={() => markAsRead(url, at)}
              />
            </div>
            {(hunk || movedFrom || movedTo) && (
              <p>
                <bdi>{headline}</bdi>
              </p>
            )}
            {hunk && (
              <Spans spans={hunk.spans.some((span) => span.kind !== 'kept') ? hunk.spans : hunk.targets} context={60} />
            )}
          </li>
        ),
      )}
    </ul>
  );
}

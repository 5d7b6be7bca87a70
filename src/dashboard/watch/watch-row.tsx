import type { VNode } from 'preact';
import type { WatchSummary } from '../../server/answers.js';
import { send } from '../api.js';
import { counted, number, sentence, shortUrl } from '../format.js';
import { hrefOf } from '../location.js';
import { Button } from '../parts/basics.js';
import { Badge, When } from '../parts/cells.js';
import { act } from '../parts/toasts.js';
import { planOf } from './fields.js';

const TROUBLES_SHOWN = 3;

interface RowProps {
  watch: WatchSummary;
  onEdit(): void;
  onRemove(): void;
}

export function WatchRow({ watch, onEdit, onRemove }: RowProps): VNode {
  const { name, seeds, settings, state, pages, health, unread, lastVisitAt, lastChangeAt, nextVisitAt } = watch;
  const isPaused = state === 'paused';
  const troubles = isPaused ? [] : health.filter((site) => site.state !== 'up');
  const word = isPaused ? 'paused' : (troubles[0]?.state ?? (lastVisitAt || health.length > 0 ? 'up' : 'waiting'));
  const ask = (path: 'watch/check' | 'watch/pause' | 'watch/resume', done: string): void =>
    act(send(path, {}, 'POST', { name }), { text: `“${name}” ${done}.` });
  const button = (label: string, onClick: () => void, isOff = false): VNode => (
    <Button aria-label={`${label}: ${name}`} disabled={isOff} onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <li class="watch">
      <Badge word={word} />
      <div class="about">
        <a class="page-link" href={hrefOf('pages', { watch: name })}>
          <bdi>{name}</bdi>
          <small>
            {shortUrl(seeds[0] ?? '')}
            {seeds.length > 1 && ` and ${number(seeds.length - 1)} more`}
          </small>
        </a>
        {troubles.slice(0, TROUBLES_SHOWN).map(({ site, reason, since }) => (
          <small key={site} class="trouble">
            {health.length > 1 ? `${site}: ${reason}` : sentence(reason ?? '')}, since <When at={since} />
          </small>
        ))}
      </div>
      <dl>
        <div>
          <dt>{planOf(settings)}</dt>
          <dd>{counted(pages.ok + pages.file, 'page')}</dd>
        </div>
        <div>
          <dt>Last change</dt>
          <dd>
            {lastChangeAt === null ? (
              <span class="muted">None yet</span>
            ) : (
              <a href={hrefOf('changes', { watch: name })}>
                <When at={lastChangeAt} /> {unread > 0 && <span class="badge info">{number(unread)} unread</span>}
              </a>
            )}
          </dd>
        </div>
        <div>
          <dt>Next visit</dt>
          <dd>{!isPaused && nextVisitAt === null && pages.queued > 0 ? 'queued' : <When at={nextVisitAt} isPlan />}</dd>
        </div>
      </dl>
      <div class="actions">
        {button('Check now', () => ask('watch/check', 'is being checked'), isPaused)}
        {isPaused
          ? button('Resume', () => ask('watch/resume', 'is resumed'))
          : button('Pause', () => ask('watch/pause', 'is paused'))}
        {button('Edit', onEdit)}
        {button('Remove', onRemove)}
      </div>
    </li>
  );
}

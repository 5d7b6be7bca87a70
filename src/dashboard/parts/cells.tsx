import type { VNode } from 'preact';
import { dateTime, fromNow, number, shortUrl } from '../format.js';
import { amend, pageHref } from '../location.js';
import { Button } from './basics.js';

const TONES = {
  good: 'ok added new restored up',
  info: 'changed moved queued waiting',
  bad: 'removed failed error down blocked signed-out emptied',
  warn: 'gone',
};

export function Badge({ word }: { word: string }): VNode {
  const [tone = ''] = Object.entries(TONES).find(([, words]) => words.split(' ').includes(word)) ?? [];
  return <span class={`badge ${tone}`}>{word}</span>;
}

/** A planned time that has passed is shown as "due". */
export function When({ at, isPlan = false }: { at: string | number | null; isPlan?: boolean }): VNode {
  if (at === null) return <span class="muted">–</span>;
  const time = new Date(at);
  return (
    <time dateTime={time.toISOString()} title={dateTime(at)}>
      {isPlan && time.getTime() <= Date.now() ? 'due' : fromNow(at)}
    </time>
  );
}

interface PageLinkProps {
  url: string;
  title?: string | null;
  href?: string;
  onOpen?(): void;
}

export function PageLink({ url, title, href, onOpen }: PageLinkProps): VNode {
  return (
    <a class="page-link" href={href ?? pageHref(url)} title={url} onClick={onOpen}>
      <bdi>{title || shortUrl(url)}</bdi>
      {title && <small>{shortUrl(url)}</small>}
    </a>
  );
}

export function Pager({ offset, size, total }: { offset: number; size: number; total: number }): VNode {
  return (
    <nav class="pager" aria-label="More rows">
      <span class="muted" role="status">
        {number(Math.min(offset + 1, total))}–{number(Math.min(offset + size, total))} of {number(total)}
      </span>
      <Button disabled={offset === 0} onClick={() => amend({ offset: Math.max(offset - size, 0) || undefined })}>
        Previous
      </Button>
      <Button disabled={offset + size >= total} onClick={() => amend({ offset: offset + size })}>
        Next
      </Button>
    </nav>
  );
}

interface ChoiceProps {
  label: string;
  value: string | number | undefined;
  options: readonly (readonly [value: string | number, text: string])[];
  onChoose(value: string): void;
}

export function Choice({ label, value = '', options, onChoose }: ChoiceProps): VNode {
  return (
    <label class="choice">
      {label}
      <select value={value} onChange={({ currentTarget }) => onChoose(currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

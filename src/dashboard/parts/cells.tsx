import type { VNode } from 'preact';
import { dateTime, fromNow, number, shortUrl } from '../format.js';
import { amend, pageHref } from '../location.js';

const TONES: Readonly<Record<string, string>> = {
  ok: 'good',
  added: 'good',
  new: 'good',
  restored: 'good',
  changed: 'info',
  queued: 'info',
  removed: 'bad',
  failed: 'bad',
  error: 'bad',
  gone: 'warn',
};

export function Badge({ word }: { word: string }): VNode {
  return <span class={`badge ${TONES[word] ?? ''}`}>{word}</span>;
}

/** A time that is planned, and has passed, is "due". */
export function When({ at, isPlan = false }: { at: string | number | null; isPlan?: boolean }): VNode {
  if (at === null) return <span class="muted">–</span>;
  const time = new Date(at);
  return (
    <time dateTime={time.toISOString()} title={dateTime(at)}>
      {isPlan && time.getTime() <= Date.now() ? 'due' : fromNow(at)}
    </time>
  );
}

export function PageLink({
  url,
  title,
  href = pageHref(url),
}: {
  url: string;
  title?: string | null;
  href?: string;
}): VNode {
  return (
    <a class="page-link" href={href} title={url}>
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
      <button
        type="button"
        disabled={offset === 0}
        onClick={() => amend({ offset: Math.max(offset - size, 0) || undefined })}
      >
        Previous
      </button>
      <button type="button" disabled={offset + size >= total} onClick={() => amend({ offset: offset + size })}>
        Next
      </button>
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

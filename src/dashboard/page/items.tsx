import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { counted } from '../format.js';
import { webHref } from '../location.js';
import { Badge } from '../parts/cells.js';

const MOST_ITEMS = 100;

/** The items that a diff adds, removes and changes. */
export function Items({ items }: Pick<Answers['diff'], 'items'>): VNode | null {
  if (!items) return null;
  const all = [
    ...items.added.map((item) => ({ ...item, kind: 'added' as const })),
    ...items.removed.map((item) => ({ ...item, kind: 'removed' as const })),
    ...items.changed.map(({ after }) => ({ ...after, kind: 'changed' as const })),
  ];
  return (
    <ul class="rows" aria-label="Items">
      {all.slice(0, MOST_ITEMS).map(({ kind, title, url }, index) => (
        <li key={index} class="line">
          <Badge word={kind} />
          <a href={url ? webHref(url) : undefined} target="_blank" rel="noreferrer">
            <bdi>{title}</bdi>
          </a>
        </li>
      ))}
      {all.length > MOST_ITEMS && <li class="muted">and {counted(all.length - MOST_ITEMS, 'more item')}</li>}
    </ul>
  );
}

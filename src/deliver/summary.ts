import type { Diff, Span } from '../model/change.js';
import { oneLine } from '../model/printable.js';
import { markedSpan } from '../model/spans.js';

const HUNKS = 3;
const CONTEXT = 40;
const EDIT = 120;

/** A diff's first edits in a line, with `[-removed-]` and `{+added+}` words. */
export function summaryOf(diff: Diff | null): string {
  const hunks = diff?.hunks ?? [];
  const lines = hunks
    .slice(0, HUNKS)
    .map(({ spans, targets }) =>
      (spans.some(({ kind }) => kind !== 'kept') ? spans : targets).slice(0, 7).map(spanText).join(''),
    );
  return oneLine([...lines, ...(hunks.length > HUNKS ? [`and ${hunks.length - HUNKS} more`] : [])].join(' · ')).replace(
    /\p{Cs}/gu,
    '',
  );
}

function spanText({ kind, text }: Span, index: number, { length }: readonly Span[]): string {
  if (kind !== 'kept') {
    const edit = text.length > EDIT ? `${text.slice(0, EDIT)}…` : text;
    return markedSpan({ kind, text: edit });
  }
  if (text.length <= 2 * CONTEXT) return text;
  return `${index > 0 ? text.slice(0, CONTEXT) : ''}…${index < length - 1 ? text.slice(-CONTEXT) : ''}`;
}

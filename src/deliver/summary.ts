import { markedSpan, type Span, type TextDiff } from '../model/change.js';
import { oneLine } from '../model/printable.js';

const HUNKS = 3;
const CONTEXT = 40;
const EDIT = 120;

/** A diff's first edits in a line, with `[-removed-]` and `{+added+}` words. */
export function summaryOf(diff: TextDiff | null): string {
  const hunks = diff?.hunks ?? [];
  const lines = hunks.slice(0, HUNKS).map(({ spans, targets }) => {
    const edited = spans.some(({ kind }) => kind !== 'kept') ? spans : targets;
    return edited.slice(0, 7).map(spanText).join('');
  });
  if (hunks.length > HUNKS) lines.push(`and ${hunks.length - HUNKS} more`);
  return oneLine(lines.join(' · ')).replace(/\p{Cs}/gu, '');
}

function spanText({ kind, text }: Span, index: number, { length }: readonly Span[]): string {
  if (kind !== 'kept') return markedSpan({ kind, text: text.length > EDIT ? `${text.slice(0, EDIT)}…` : text });
  if (text.length <= 2 * CONTEXT) return text;
  return `${index > 0 ? text.slice(0, CONTEXT) : ''}…${index < length - 1 ? text.slice(-CONTEXT) : ''}`;
}

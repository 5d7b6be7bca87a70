import { type Hunk, markedSpan, type Span } from '../../model/change.js';
import { printable } from '../../model/printable.js';
import { paint } from '../output.js';

export interface Clipping {
  /** Characters of unchanged text on each side of an edit. */
  readonly context: number;
  /** Characters of one added or removed passage. */
  readonly edit: number;
}

export function hunkText({ spans, targets }: Hunk, clipping: Clipping): string {
  const marked = (some: readonly Span[]): string =>
    some.map((span, index) => spanText(span, clipping, index === 0, index === some.length - 1)).join('');
  const lines = marked(targets.map(editedLinesOf)).split('\n').filter(Boolean);
  return [marked(spans), ...[...new Set(lines)].map((line) => `→ ${line}`)].filter(Boolean).join('\n');
}

/** Each target has a line of its own. This drops the lines that hold no edit. */
function editedLinesOf(span: Span, index: number, { length }: readonly Span[]): Span {
  const lines = span.text.split('\n');
  if (span.kind !== 'kept') return span;
  const [first, last] = [index > 0 ? [lines[0]] : [], index < length - 1 ? [lines.at(-1)] : []];
  return first.length + last.length > lines.length ? span : { ...span, text: [...first, ...last].join('\n') };
}

function spanText({ kind, text: raw }: Span, { context, edit }: Clipping, isFirst: boolean, isLast: boolean): string {
  const text = printable(raw);
  if (kind === 'kept') {
    const [head, tail] = [isFirst ? 0 : context, isLast ? 0 : context];
    return text.length <= head + tail + 10 ? text : `${start(text, head)}${paint('dim', '…')}${end(text, tail)}`;
  }
  const clipped = text.length > edit ? `${start(text, edit)}…` : text;
  const marked = markedSpan({ kind, text: clipped });
  // Each line is painted separately, since pagers reset the colour at a line's end.
  return marked.replace(/[^\n]+/g, (line) => paint(kind === 'added' ? 'green' : 'red', line));
}

function start(text: string, length: number): string {
  return text.slice(0, length).replace(/(?<=\s)\S{1,20}$|[\ud800-\udbff]$/, '');
}

function end(text: string, length: number): string {
  return text.slice(text.length - length).replace(/^\S{1,20}(?=\s)|^[\udc00-\udfff]/, '');
}

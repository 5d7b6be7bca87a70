import type { VNode } from 'preact';
import type { Span } from '../../server/answers.js';

/** Edited words in their text. Unchanged text is cut to `context` characters on each side of an edit. */
export function Spans({ spans, context }: { spans: readonly Span[]; context: number }): VNode {
  const nodes = spans.map(({ kind, text }, index) => {
    if (kind === 'added') return <ins>{text}</ins>;
    if (kind === 'removed') return <del>{text}</del>;
    const [head, tail] = [index > 0 ? context : 0, index < spans.length - 1 ? context : 0];
    if (spans.length === 1 || text.length <= head + tail + 20) return text;
    return `${text.slice(0, head).replace(/\s\S{0,20}$/, '')} … ${text.slice(text.length - tail).replace(/^\S{0,20}\s/, '')}`.replace(
      /^ | $(?<=… )/g,
      '',
    );
  });
  return (
    <p class="spans" dir="auto">
      {nodes}
    </p>
  );
}

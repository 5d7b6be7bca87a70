import type { Span } from './change.js';

/** With `[-removed-]` and `{+added+}` words, as `git diff --word-diff` marks them. */
export function markedSpan({ kind, text }: Span): string {
  return { kept: text, added: `{+${text}+}`, removed: `[-${text}-]` }[kind];
}

export function markedText(spans: readonly Span[]): string {
  return spans.map(markedSpan).join('');
}

import type { Span } from './change.js';

/** With `[-removed-]` and `{+added+}` words, as `git diff --word-diff` marks them. */
export function markedText(spans: readonly Span[]): string {
  return spans.map(({ kind, text }) => ({ kept: text, added: `{+${text}+}`, removed: `[-${text}-]` })[kind]).join('');
}

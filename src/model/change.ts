// Diffs and noise are stored, so fields may be added but never renamed.

export interface Span {
  readonly kind: 'kept' | 'added' | 'removed';
  readonly text: string;
}

/** A run of blocks that differs between two versions, word by word. */
export interface Hunk {
  /** The nearest heading above it. */
  readonly section: string | null;
  readonly spans: readonly Span[];
  /** The targets of its links and images, one a line, where they differ. */
  readonly targets: readonly Span[];
}

export interface Diff {
  readonly hunks: readonly Hunk[];
  readonly wordsAdded: number;
  readonly wordsRemoved: number;
  /** The words added, removed or replaced. A new link target or indentation counts as one. */
  readonly size: number;
  /** The part of the content that those make up, from 0 to 1. */
  readonly share: number;
}

/** Why a page that differs from its latest version has not changed. */
export type Ignored = 'churn' | 'order' | 'noise' | 'flapping' | 'small';

/** What revisits have learned about the parts of a page that vary without being edited. */
export interface Noise {
  /** Hashes of the blocks that differed between the loads of one visit. */
  readonly unsteady: readonly string[];
  /** Set while the page flaps. It counts visits in a row: up for the other variant, down for the stored one. */
  readonly streak?: number | undefined;
}

/** With `[-removed-]` and `{+added+}` words, as `git diff --word-diff` marks them. */
export function markedSpan({ kind, text }: Span): string {
  return { kept: text, added: `{+${text}+}`, removed: `[-${text}-]` }[kind];
}

export function markedText(spans: readonly Span[]): string {
  return spans.map(markedSpan).join('');
}

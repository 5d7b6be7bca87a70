import type { FactChange } from './fact.js';
import type { ItemChanges } from './item.js';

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

export interface TextDiff {
  readonly hunks: readonly Hunk[];
  readonly wordsAdded: number;
  readonly wordsRemoved: number;
  /** The words added, removed or replaced. A new link target or indentation counts as one. */
  readonly size: number;
  /** The part of the content that those make up, from 0 to 1. */
  readonly share: number;
}

export interface Diff extends TextDiff {
  /** Null if no item differs. */
  readonly items: ItemChanges | null;
  readonly facts: readonly FactChange[];
  /** One plain sentence. */
  readonly headline: string;
}

/** The first release stored only the words. */
export type StoredDiff = Diff | TextDiff;

/** Why a page that differs from its latest version has not changed. */
export type Ignored = 'churn' | 'order' | 'noise' | 'flapping' | 'small';

/** Why one difference was not reported. Each value is stored and printed, so none may be renamed. */
export const IGNORE_REASONS = {
  time: 'a relative time, where such stamps stand',
  counter: 'a view count that moved as counters do',
  target: 'another address of the same page or file',
  rule: 'text that a rule ignores',
  small: "less than a rule's least size",
  order: 'the same items in another order',
  noise: 'a place that differs from load to load',
  flapping: 'the page keeps swinging between two wordings',
  region: 'unchanged text that moved into or out of the content',
} as const;
export type IgnoreReason = keyof typeof IGNORE_REASONS;

/** Words that differed and were not reported. One side is empty if they only came or went. */
export interface IgnoredDifference {
  readonly reason: IgnoreReason;
  readonly before: string;
  readonly after: string;
}

/** What revisits have learned about the parts of a page that vary without being edited. */
export interface Noise {
  /** Hashes of the blocks that differed between the loads of one visit. */
  readonly unsteady: readonly string[];
  /** Set while the page flaps. It counts visits in a row: up for the other variant, down for the stored one. */
  readonly streak?: number | undefined;
  /** How many of the latest changes in a row each went back to the version before. */
  readonly returns?: number | undefined;
  /** Hashes of the blocks whose figure has moved as a counter. */
  readonly counters?: readonly string[] | undefined;
  /** A sample of what the latest visit that ignored anything did ignore. */
  readonly lastIgnored?: { readonly at: number; readonly differences: readonly IgnoredDifference[] } | undefined;
}

/** With `[-removed-]` and `{+added+}` words, as `git diff --word-diff` marks them. */
export function markedSpan({ kind, text }: Span): string {
  return { kept: text, added: `{+${text}+}`, removed: `[-${text}-]` }[kind];
}

export function markedText(spans: readonly Span[]): string {
  return spans.map(markedSpan).join('');
}

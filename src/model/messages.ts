import type { Diff } from './change.js';
import type { ChangeKind } from './page.js';

// Notifications are stored until they are delivered, so fields may be added but never renamed.

export interface ChangeMessage {
  readonly type: 'change';
  /** The same at every try, so that a receiver can tell a repeat. */
  readonly id: string;
  readonly url: string;
  readonly title: string | null;
  readonly kind: ChangeKind;
  readonly at: string;
  readonly version: number;
  /** One plain sentence. A message that the first release queued has none. */
  readonly headline?: string;
  /** Its first edits, in a line. */
  readonly summary: string;
  readonly diff: Diff | null;
}

/** Many changes at once. */
export interface DigestMessage {
  readonly type: 'digest';
  readonly changes: readonly ChangeMessage[];
}

export type Message = ChangeMessage | DigestMessage;

import type { Diff } from './change.js';
import type { ChangeKind } from './page.js';
import type { HealthState } from './watch.js';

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
  /** The names of the watches that hold the page. Missing in a message that the first release left undelivered. */
  readonly watches?: readonly string[];
  /** Shared by the changes that are one edit on many pages. */
  readonly group?: string | null;
  /** On the `added` and the `removed` change of a page that moved. */
  readonly movedFrom?: string | null;
  readonly movedTo?: string | null;
  /** Only on the sample that `test-alert` sends. */
  readonly test?: true;
}

/** A site has gone wrong, or is well again. */
export interface HealthMessage {
  readonly type: 'health';
  readonly id: string;
  readonly watch: string;
  readonly site: string;
  readonly state: HealthState;
  readonly reason: string;
  readonly at: string;
}

/** Many changes at once. */
interface DigestMessage {
  readonly type: 'digest';
  readonly changes: readonly ChangeMessage[];
}

export type Message = ChangeMessage | DigestMessage | HealthMessage;

const HEALTH_WORDS: Record<HealthState, string> = {
  up: 'is up again',
  down: 'is down',
  'signed-out': 'has signed freshet out',
  blocked: 'blocks freshet',
  emptied: 'has lost most of its pages',
};

/** One plain sentence, for people. */
export function healthText({ watch, site, state, reason }: HealthMessage): string {
  return `${site}${watch === site ? '' : ` (watch ${watch})`} ${HEALTH_WORDS[state]}: ${reason}.`;
}

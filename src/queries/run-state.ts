import type { Summary } from '../model/events.js';
import type { Store } from '../store/store.js';
import { isLocked } from '../store/writer-lock.js';

export interface WorkerState {
  /** Its host name and process id. */
  readonly name: string;
  readonly version: string;
  readonly tabs: number;
  /** For the storage's run. Null for a worker that is not working for it. */
  readonly visits: number | null;
}

/** What a run tells other processes of itself. */
export interface RunState {
  readonly command: Summary['command'];
  readonly isPaused: boolean;
  readonly visited: number;
  readonly waiting: number;
  /** The latest few, oldest first. */
  readonly notices: readonly { readonly at: string; readonly message: string }[];
  /** Only with `--redis`. */
  readonly workers?: readonly WorkerState[] | undefined;
}

/** Null unless a run holds the storage, since one that was killed has left its last word behind. */
export function runStateOf(store: Store): RunState | null {
  return isLocked(store.folder) ? (store.notes.get('run') as RunState | null) : null;
}

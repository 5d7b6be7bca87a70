import type { Summary } from '../model/events.js';
import type { Tables } from '../store/store.js';
import { isLocked } from '../store/writer-lock.js';

export interface WorkerState {
  /** Its host name and process id. */
  readonly name: string;
  readonly version: string;
  readonly tabs: number;
  /** For the storage's run. Null for a worker that is not working for it. */
  readonly visits: number | null;
}

/** What a run tells other processes about itself. */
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

/** Null unless a run holds the storage, because a run that was killed leaves its last state behind. */
export function runStateOf(store: Tables<'folder' | 'notes'>): RunState | null {
  return isLocked(store.folder) ? (store.notes.get('run') as RunState | null) : null;
}

import type { LoadRequest, LoadResult } from '../browser/renderer.js';
import type { Access, Session } from '../model/access.js';
import type { Emulation } from '../model/settings.js';

// Only equal versions work together, so a change here needs a new version of the package.

export const KEY_PREFIX = 'freshet';

/** Who is on a Redis. Other versions read it too, so add but never rename. */
export interface Card {
  /** New for each connection. */
  readonly id: string;
  readonly role: 'coordinator' | 'worker';
  readonly name: string;
  readonly version: string;
  readonly tabs: number;
}

/** What a worker's BullMQ queue holds. */
export interface VisitJob {
  readonly coordinator: string;
  readonly visit: number;
  /** The number of the brief that the visit needs. */
  readonly briefing: number;
  readonly request: LoadRequest;
}

/** What a run's browser is set up with. A worker asks for it, so that no job holds a credential. */
export interface Brief {
  readonly briefing: number;
  readonly emulation: Emulation;
  readonly click: boolean;
  readonly access: Access;
}

/** What a worker may ask of a coordinator. The first four are a visit's `LoadControl` and its end. */
export interface CoordinatorCalls {
  requested(visit: number): void;
  mayEnter(visit: number, url: string): boolean;
  awaitTurn(visit: number): boolean;
  ended(visit: number, result: LoadResult): void;
  brief(): Brief;
  /** What the signed-in sites have made of the session that a brief gave. */
  keep(briefing: number, session: Session): void;
}

export interface WorkerCalls {
  /** Visits are about to come. */
  prepare(): void;
  /** Closes the coordinator's browser. */
  rest(): void;
}

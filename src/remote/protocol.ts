import type { LoadRequest, LoadResult } from '../browser/renderer.js';
import type { Access, Session } from '../model/access.js';
import type { Emulation } from '../model/settings.js';
import type { SentPage } from './sent-page.js';
import type { WrappedSecrets } from './wrapped-secrets.js';

// Only equal versions work together, so a change here needs a new version of the package.

export const KEY_PREFIX = 'freshet';

/** A worker or a coordinator, as Redis lists it. Other versions read this too, so add fields but never rename one. */
export interface Member {
  /** New for each connection. */
  readonly id: string;
  readonly role: 'coordinator' | 'worker';
  readonly name: string;
  readonly version: string;
  readonly tabs: number;
}

/** A job in a worker's BullMQ queue. */
export interface LoadJob {
  readonly coordinator: string;
  readonly loadId: number;
  /** The key of the identity that the load is made as. Empty for the run's own. */
  readonly identity: string;
  /** The oldest `BrowserSetup` that the load may use. */
  readonly revision: number;
  readonly request: LoadRequest;
}

/** The browser's settings for one identity. A worker asks for them separately, so that no job holds a credential. */
export interface BrowserSetup {
  /** Grows whenever the credentials change. */
  readonly revision: number;
  readonly emulation: Emulation;
  readonly click: boolean;
  readonly access: Access;
}

/** What a worker may call on a coordinator. The first five are the load's `LoadControl`. */
export interface CoordinatorCalls {
  onRequest(loadId: number): void;
  onStall(loadId: number, isStalled: boolean): void;
  mayEnter(loadId: number, url: string): boolean;
  awaitTurn(loadId: number): boolean;
  getSecrets(loadId: number, publicKey: string): WrappedSecrets;
  finish(loadId: number, result: LoadResult): void;
  /** As `finish`, for a page that the worker has extracted. */
  finishRead(loadId: number, ...page: SentPage): void;
  getSetup(identity: string): BrowserSetup;
  /** Hands back the session of a setup, with the cookies and tokens that sites have renewed. */
  keepSession(revision: number, session: Session): void;
}

/** What a coordinator may call on a worker. */
export interface WorkerCalls {
  startBrowser(): void;
  cancel(loadId: number): void;
  closeBrowser(): void;
}

import type { Failure } from '../model/failure.js';
import type { Inputs } from '../model/inputs.js';
import type { Via } from '../model/page.js';
import type { Snapshot } from '../model/snapshot.js';

// Requests and results are plain data, so that a visit can be made on another machine.

/** For URLs without a hash route: by a new history entry, or by a click on a link. */
export type RouteMethod = 'history' | 'link';

/** How a running app came to a page. */
export interface Route {
  /** The page that it showed before. */
  readonly from: string;
  /** Routes since the app started, this one included. */
  readonly depth: number;
  /** The app will be started afresh after it. */
  readonly isLast: boolean;
}

export interface LoadRequest {
  readonly url: string;
  /** The deadline of all steps together, in milliseconds. */
  readonly timeout: number;
  /** Replies cached before this time may not be used. */
  readonly freshSince: number;
  /** A load that confirms a difference: past the cache, and waiting on everything. */
  readonly confirming: boolean;
  /** Nothing that the page does may reach a private address. */
  readonly isGuarded: boolean;
  readonly waitFor?: string | undefined;
  readonly click?: boolean;
  /** Lets a tab that runs the page's app go there through its router. */
  readonly route?: RouteMethod | undefined;
  /** Milliseconds by which the page's clock is set ahead. */
  readonly clockShift?: number | undefined;
}

/** What a visit came to. Each `url` is where it ended, after any redirects. */
export type Ending = Failure | (Arrival & { readonly inputs?: Inputs | undefined });

type Arrival =
  | { readonly kind: 'page'; readonly snapshot: Snapshot; readonly route?: Route }
  | {
      readonly kind: 'file';
      readonly url: string;
      readonly status: number;
      readonly mediaType: string;
      readonly fingerprint: string;
    }
  | { readonly kind: 'gone'; readonly url: string; readonly status: number }
  /** A redirect that was not followed, because the gate refused its target. */
  | { readonly kind: 'redirect'; readonly url: string; readonly status: number };

export type LoadResult = Ending & {
  readonly via: Via;
  /** Milliseconds that the server took to begin its answer. */
  readonly latency?: number | undefined;
};

export interface LoadControl {
  readonly signal: AbortSignal;
  /** Called when the request for the document, or a route's first, really leaves, which is what politeness counts from. */
  onRequest(): void;
  /** Resolves when `first` has come and the host may be asked for the page again; to false if the host is given up. */
  awaitTurn(first?: Promise<unknown>): Promise<boolean>;
  /** Whether a redirect may be followed to this URL. */
  mayEnter(url: string): Promise<boolean>;
}

/** Turns a URL into a snapshot. */
export interface Renderer {
  /** A fault of the page, tab or browser is a result. Rejects when the signal fires, or when no visit can be made at all. */
  load(request: LoadRequest, control: LoadControl): Promise<LoadResult>;
  /** Visits are about to come. */
  prepare(): void;
  /** Frees what the visitor holds. A later visit starts it again. */
  close(): Promise<void>;
}

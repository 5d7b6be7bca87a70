import type { Extraction, ReadPage } from '../content/extraction.js';
import type { Session } from '../model/access.js';
import type { Download } from '../model/document.js';
import type { Failure } from '../model/failure.js';
import type { Inputs } from '../model/inputs.js';
import type { Via } from '../model/page.js';
import type { PageRules } from '../model/rules.js';
import type { Secrets } from '../model/secrets.js';
import type { Emulation } from '../model/settings.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Step } from '../model/steps.js';
import type { Network } from '../network/network.js';

// Requests and results are plain data, so that a load can be made on another machine.

export type { Extraction, ReadPage };

/** How an app is sent to a URL that is not a hash route: by a history entry, or by a click on a link. */
export type RouteMethod = 'history' | 'link';

/** How a running app came to a page. */
export interface Route {
  /** The page that it showed before. */
  readonly from: string;
  /** Routes since the app started, this one included. */
  readonly depth: number;
  /** The app will be restarted after this route. */
  readonly isLast: boolean;
}

export interface LoadRequest {
  readonly url: string;
  /** The deadline of all steps together, in milliseconds. */
  readonly timeout: number;
  /** After waiting so many milliseconds for one request, the load calls its control's `onStall`. */
  readonly patience?: number | undefined;
  /** When this time moves forward, the browser's cache is cleared and running apps are restarted. */
  readonly freshSince: number;
  /** The load confirms a change, so it bypasses the cache and waits for every timer and request. */
  readonly confirming: boolean;
  /** Nothing that the page does may reach a private address. */
  readonly isGuarded: boolean;
  readonly waitFor?: string | undefined;
  /** Run once the page has settled, in a browser context that no other load uses. */
  readonly steps?: readonly Step[] | undefined;
  /** The names of the control's `secrets`. The result holds none of their values. */
  readonly variables?: readonly string[] | undefined;
  /** The steps start with no signed-in state. If they succeed, the result is a redirect with the `session` that they left. */
  readonly signsIn?: boolean;
  /** Lets the renderer extract the page under these rules, and answer with a `ReadPage`. */
  readonly rules?: PageRules | undefined;
  readonly click?: boolean;
  /** Lets a tab that runs the page's app go there through its router. */
  readonly route?: RouteMethod | undefined;
  /** A full load is to come with its `sources`. */
  readonly keepsSources?: boolean | undefined;
  /** Milliseconds by which the page's clock is set ahead. */
  readonly clockShift?: number | undefined;
  /** Under a shifted clock, only these POSTs go out. Each is a URL, a space and the body. */
  readonly allowedWrites?: readonly string[] | undefined;
}

/** Where a load ended, after any redirects. */
interface Destination {
  readonly url: string;
  readonly status: number;
}

interface FileAnswer {
  readonly kind: 'file';
  readonly mediaType: string;
  readonly fingerprint: string;
  /** Set if it may be a document. A worker reads it and drops it, so that it never crosses Redis. */
  readonly download?: Download | undefined;
  /** Why a document's text is not read. */
  readonly whyUnread?: string | undefined;
}

type Answer =
  | { readonly kind: 'page'; readonly snapshot: Snapshot; readonly extraction?: undefined; readonly route?: Route }
  | (ReadPage & { readonly kind: 'page'; readonly route?: Route })
  | (Destination & FileAnswer)
  | (Destination & { readonly kind: 'gone' })
  /** A redirect that was not followed, because `mayEnter` refused its target. */
  | (Destination & { readonly kind: 'redirect' });

/** The bodies of a load's replies, by their URLs. */
export type Sources = ReadonlyMap<string, { readonly text: string; readonly isStyle: boolean }>;

export type LoadOutcome =
  | Failure
  | (Answer & {
      readonly inputs?: Inputs | undefined;
      readonly sources?: Sources | undefined;
      readonly session?: Session;
      /** The URL that answered 404 with the app that drew this page. */
      readonly missingAt?: string | undefined;
    });

export type LoadResult = LoadOutcome & {
  readonly via: Via;
  /** Milliseconds that the server took to begin its answer. */
  readonly latency?: number | undefined;
};

/** Who a load is made as. Loads with different identities share no tab, cookie, cache or connection. */
export interface Identity {
  /** Names it to workers. It holds no secret. */
  readonly key: string;
  readonly network: Network;
  readonly emulation: Emulation;
  readonly click: boolean;
}

export interface LoadControl {
  /** If there is none, the renderer's own is used. */
  readonly identity?: Identity;
  readonly signal: AbortSignal;
  /** Called when the document's request, or a route's first request, leaves. The host's delay counts from then. */
  onRequest(): void;
  /** Called when the network has kept the load waiting past its request's `patience`, and when it no longer does. */
  onStall?(isStalled: boolean): void;
  /** Waits for `first`, and then until the page may be requested again. Resolves to false if the host is given up. */
  awaitTurn(first?: Promise<unknown>): Promise<boolean>;
  /** Whether a redirect may be followed to this URL. */
  mayEnter(url: string): Promise<boolean>;
  /** The values of the request's `variables`. They are apart from it, so that no job holds them. */
  secrets?(): Promise<Secrets>;
}

/** Turns a URL into a snapshot. */
export interface Renderer {
  /** A failure of the page, tab or browser is a result. Rejects if the signal fires, or if no load is possible at all. */
  load(request: LoadRequest, control: LoadControl): Promise<LoadResult>;
  /** Starts the browser ahead of the first load. */
  prepare(): void;
  /** Closes the browser. A later load starts it again. */
  close(): Promise<void>;
}

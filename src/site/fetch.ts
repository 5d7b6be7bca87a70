import type { Failure } from '../model/failure.js';

export interface Reply {
  readonly kind: 'reply';
  readonly status: number;
  /** By their names in lower case. The values of `Set-Cookie` are on lines of their own. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** Unpacked, and cut off at `maxBytes`. */
  readonly body: Uint8Array;
}

export interface FetchOptions {
  readonly maxBytes: number;
  readonly timeout: number;
  /** Returns a redirect instead of following it. */
  readonly stopsAtRedirect?: boolean;
  /** By their names in lower case. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly method?: 'HEAD' | 'POST' | undefined;
  readonly body?: string | undefined;
  /** It is made for a page of another site, so it gets only the cookies that a browser would send along. */
  readonly isCrossSite?: boolean;
  /** For a request on a page's behalf: whether that page is barred from private addresses. */
  readonly isGuarded?: boolean;
  /** The page that it is made for. That page's watch gives the proxy, the credentials and the language. */
  readonly onBehalfOf?: string | undefined;
}

/** A plain request that follows redirects. It rejects only when the run is stopped. */
export type Fetch = (url: string, options: FetchOptions) => Promise<Reply | Failure>;

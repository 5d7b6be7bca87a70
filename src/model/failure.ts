/** The faults that get special handling. */
export type Fault =
  | 'no-server'
  | 'no-answer'
  | 'bad-certificate'
  | 'redirect-loop'
  | 'private'
  | 'sign-in'
  /** A scripted sign-in has failed. */
  | 'signed-out'
  | 'step'
  | 'blocked'
  | 'emptied'
  | 'browser';

/** Why a request or a visit failed. */
export interface Failure {
  readonly kind: 'failure';
  /** A message for people. Code decides by the other fields, so the wording may change. */
  readonly reason: string;
  readonly fault?: Fault | undefined;
  /**
   * - `page`: another try may help.
   * - `host`: likewise, but the whole host may be down.
   * - `never`: another try would end the same way.
   */
  readonly retry: 'page' | 'host' | 'never';
  readonly status?: number;
  /** Milliseconds that the server asked us to stay away. */
  readonly retryAfter?: number;
}

export function failure(reason: string, retry: Failure['retry'], fault?: Fault): Failure {
  return { kind: 'failure', reason, retry, fault };
}

/** The host has been given up, or has asked for a longer pause than a run waits. */
export const HOST_CLOSED: Failure = failure('its host is down, or has asked for a pause', 'host');

export function pastLimit(limit: string): Failure {
  return failure(`the page is past the limit of ${limit}`, 'never');
}

/** The server is failing or overloaded, which says nothing about the page itself. */
export function isServerTrouble(status: number): boolean {
  return status >= 500 || status === 429;
}

/** An HTTP date is in GMT, but the asctime form does not say so, and would be read in this machine's time zone. */
function timeOfHttpDate(text: string): number {
  return Date.parse(/:\d\d( \d{4})?$/.test(text) && !/\dT\d/.test(text) ? `${text} GMT` : text);
}

export function httpFailure(status: number, retryAfterHeader: string | null | undefined, now: number): Failure {
  const isTransient = isServerTrouble(status) || status === 408;
  const retryAfter = isTransient ? retryAfterOf(retryAfterHeader, now) : undefined;
  const reason = `HTTP ${status}${REFUSALS[status] ?? ''}`;
  const fault = status === 401 ? 'sign-in' : undefined;
  return { ...failure(reason, isTransient ? 'host' : 'never', fault), status, retryAfter };
}

/** The milliseconds that a Retry-After header asks for, in seconds or as any of HTTP's three forms of date. */
export function retryAfterOf(header: string | null | undefined, now: number): number | undefined {
  const text = header?.trim() ?? '';
  const wait = /^\d+(\.\d+)?$/.test(text) ? Math.ceil(Number(text) * 1000) : timeOfHttpDate(text) - now;
  return wait >= 0 ? Math.min(wait, LONGEST_RETRY_AFTER) : undefined;
}

const REFUSALS: Record<number, string> = {
  401: ': the page asks for a sign-in',
  403: ': the site blocks freshet here',
};
const LONGEST_RETRY_AFTER = 7 * 24 * 3_600_000;

/** Node's and Chromium's names for the same faults. */
const NETWORK_FAULTS: readonly (readonly [RegExp, string, Failure['retry'], Fault?])[] = [
  [/PRIVATE_ADDRESS/, 'it leads to a private address; --allow-private allows that', 'never', 'private'],
  [/PROXY_PASSWORD/, 'the proxy refuses the user or password', 'host', 'no-server'],
  [/PROXY_UNREACHABLE/, 'the proxy does not answer', 'host', 'no-server'],
  [/PROXY_VARIABLE/, 'HTTP_PROXY or HTTPS_PROXY is no http, https or socks5 URL', 'host', 'no-server'],
  [/PROXY_REFUSED/, 'the proxy could not connect', 'host'],
  [/ECONNREFUSED|CONNECTION_REFUSED/, 'connection refused', 'host', 'no-server'],
  [/ENOTFOUND|EAI_AGAIN|NAME_NOT_RESOLVED/, 'host name not found', 'host', 'no-server'],
  [
    /ECONNRESET|EPIPE|UND_ERR_SOCKET|HTTP2_REFUSED|CONNECTION_(RESET|CLOSED)|EMPTY_RESPONSE/,
    'connection reset',
    'host',
  ],
  [/TIMEDOUT|TIMED_OUT|TIMEOUT/, 'connection timed out', 'host', 'no-answer'],
  [/CERT|UNABLE_TO_VERIFY|SELF_SIGNED/, 'bad TLS certificate', 'never', 'bad-certificate'],
  [/SSL|TLS|EPROTO/, 'TLS handshake failed', 'never'],
  [/UNSAFE_PORT/, 'Chromium does not connect to this port', 'never'],
  [/UNSAFE_REDIRECT|UNKNOWN_URL_SCHEME/, 'it redirects to an address that is no web URL', 'never'],
  [/TOO_MANY_REDIRECTS/, 'redirect loop', 'never', 'redirect-loop'],
  [/INVALID_AUTH_CREDENTIALS/, 'the page asks for a password', 'never', 'sign-in'],
];

export function networkFailure(code: string): Failure {
  const [, words = 'network error', retry = 'host', fault] = NETWORK_FAULTS.find(([codes]) => codes.test(code)) ?? [];
  return failure(`${words} (${code.replace(/^net::/, '')})`, retry, fault);
}

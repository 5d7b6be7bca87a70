import { useEffect, useState } from 'preact/hooks';
import type { Answers } from '../server/answers.js';

export type Query = Record<string, string | number | undefined>;

class ApiError extends Error {
  /** `status` is zero if the server did not answer. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Loaded<Value> {
  /** The previous answer stays while the next one loads. */
  readonly value: Value | undefined;
  readonly error: ApiError | undefined;
  /** True until the value answers the current request. */
  readonly isLoading: boolean;
  reload(): void;
}

/** Behind a proxy, two servers may share an origin. */
const TOKEN = `freshet-token ${location.pathname}`;
/** This event makes every shown answer reload. */
const STALE = 'freshet:stale';
/** Polling waits this many times as long as an answer took, so that a large storage is not kept busy. */
const POLL_BACKOFF = 8;

/** Keeps the listener from the first render. */
export function useWindowEvent<Kind extends Event>(name: string, listener: (event: Kind) => void): void {
  useEffect(() => {
    addEventListener(name, listener as EventListener);
    return () => removeEventListener(name, listener as EventListener);
  }, []);
}

export const hasToken = (): boolean => sessionStorage.getItem(TOKEN) !== null;

/** A token is kept only once the server has taken it. */
export async function signIn(token: string): Promise<void> {
  await request('watches/names', { token }).catch((error: ApiError) => {
    // Any other refusal comes from behind the token's check.
    if (error.status === 0 || error.status >= 500) throw error;
    if (error.status === 401) throw new ApiError(error.status, 'That is not the token.');
  });
  sessionStorage.setItem(TOKEN, token);
  dispatchEvent(new Event(STALE));
}

/** The reload drops every answer that the page still holds. */
export function signOut(): void {
  sessionStorage.removeItem(TOKEN);
  location.reload();
}

export function searchOf(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

async function request<Value>(path: string, options: RequestInit & { token?: string }): Promise<Value> {
  const { token = sessionStorage.getItem(TOKEN), ...init } = options;
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const reply = await fetch(`api/${path}`, { ...init, headers }).catch(() => {
    throw new ApiError(0, 'The server does not answer. Is freshet still running?');
  });
  const answer = await reply.json().catch(() => ({}));
  if (!reply.ok) throw new ApiError(reply.status, answer.error ?? `The server answered ${reply.status}.`);
  return answer;
}

/** Sends an action, then reloads every shown answer. */
export async function send<Path extends keyof Answers>(
  path: Path,
  body: object = {},
  method = 'POST',
  query: Query = {},
): Promise<Answers[Path]> {
  const answer = await request<Answers[Path]>(path.replace(/^[A-Z]+ /, '') + searchOf(query), {
    method,
    body: JSON.stringify(body),
  });
  dispatchEvent(new Event(STALE));
  return answer;
}

interface Asking {
  every?: number;
  body?: object;
  isOff?: boolean;
  /** Actions do not make it ask again. */
  isOnce?: boolean;
}

/** Asks now, after each action, and every `every` milliseconds while the tab is visible. With a `body`, it asks by POST. */
export function useAnswer<Path extends keyof Answers>(
  path: Path,
  query: Query = {},
  { every, body, isOff = false, isOnce = false }: Asking = {},
): Loaded<Answers[Path]> {
  const [target, json] = [path + searchOf(query), body && JSON.stringify(body)];
  const key = `${target} ${json}`;
  const [state, setState] = useState<{ key?: string; round?: number; value?: Answers[Path]; error?: ApiError }>({});
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((before) => before + 1);

  useWindowEvent(STALE, () => isOnce || reload());
  useEffect(() => {
    if (isOff) return undefined;
    const stop = new AbortController();
    let timer: number | undefined;
    const ask = async (isWanted: boolean): Promise<void> => {
      const startedAt = performance.now();
      if (isWanted || !document.hidden) {
        const init = { method: json ? 'POST' : 'GET', body: json, signal: stop.signal };
        const outcome = await request<Answers[Path]>(target, init).then(
          (value) => ({ value, error: undefined }),
          (error: ApiError) => ({ error }),
        );
        if (stop.signal.aborted) return;
        setState((before) => ({ value: before.key === key ? before.value : undefined, ...outcome, key, round }));
      }
      if (every) timer = window.setTimeout(ask, Math.max(every, POLL_BACKOFF * (performance.now() - startedAt)), false);
    };
    ask(true);
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [key, round, every, isOff]);

  return {
    value: state.value,
    error: state.key === key ? state.error : undefined,
    isLoading: state.key !== key || state.round !== round,
    reload,
  };
}

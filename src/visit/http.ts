import { lookup } from 'node:dns';
import { Agent, fetch, type Response } from 'undici';
import { type Failure, failure, networkFailure } from '../model/failure.js';
import { userAgent } from '../model/product.js';
import type { Fetch, Reply } from '../site/fetch.js';
import { Deadline } from './deadline.js';

const REQUESTS_PER_HOST = 6;

/** Plain requests, for what needs no browser. */
export class HttpClient {
  readonly #agent = new Agent({
    connections: REQUESTS_PER_HOST,
    connect: {
      autoSelectFamily: true,
      // Chromium takes every name under .localhost for this machine, and the two must agree.
      lookup: (name, options, done) => lookup(name.endsWith('.localhost') ? 'localhost' : name, options, done),
    },
  });

  constructor(private readonly signal: AbortSignal) {}

  readonly fetch: Fetch = async (url, { maxBytes, timeout, stopsAtRedirect }): Promise<Reply | Failure> => {
    const deadline = new Deadline(timeout, this.signal);
    try {
      const headers = { 'user-agent': userAgent() };
      const redirect = stopsAtRedirect ? 'manual' : 'follow';
      const response = await fetch(url, { headers, redirect, dispatcher: this.#agent, signal: deadline.signal });
      const body = await readUpTo(response, maxBytes);
      return { kind: 'reply', status: response.status, headers: Object.fromEntries(response.headers), body };
    } catch (error) {
      this.signal.throwIfAborted();
      return deadline.signal.aborted
        ? failure('timed out with no answer', 'host', 'no-answer')
        : networkFailure(codeOf(error));
    } finally {
      deadline.end();
    }
  };

  close(): Promise<void> {
    return this.#agent.destroy();
  }
}

async function readUpTo(response: Response, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= maxBytes) break;
  }
  return Buffer.concat(chunks).subarray(0, maxBytes);
}

function codeOf(error: unknown): string {
  const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  if (message === 'bad port') return 'ERR_UNSAFE_PORT';
  if (message === 'redirect count exceeded') return 'ERR_TOO_MANY_REDIRECTS';
  return code ?? message;
}

import { type Failure, httpFailure, isServerTrouble } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import type { Fetch } from './fetch.js';
import { readRules } from './robots-rules.js';

/** What one origin's robots.txt asks of freshet. */
export interface Robots {
  readonly kind: 'robots';
  allows(url: string): boolean;
  /** In milliseconds. */
  readonly crawlDelay: number;
  /** As written. */
  readonly sitemaps: readonly string[];
}

export function parseRobots(origin: string, bytes: Uint8Array, agent: string = ROBOT_NAME): Robots {
  const { allows, crawlDelaySeconds, sitemaps } = readRules(bytes, agent);
  return {
    kind: 'robots',
    allows(url): boolean {
      const { href, origin: own, protocol } = new URL(url);
      // `search` would drop a question mark with nothing after it, which a rule may name.
      return own !== origin || allows(href.slice(href.indexOf('/', protocol.length + 2)).replace(/#.*/, ''));
    },
    crawlDelay: crawlDelaySeconds * 1000,
    sitemaps,
  };
}

/** By RFC 9309, a 4xx or an unusable redirect allows everything, and a 5xx or no answer allows nothing. 429 counts as 5xx. */
export async function fetchRobots(origin: string, fetch: Fetch, timeout: number): Promise<Robots | Failure> {
  const reply = await fetch(`${origin}/robots.txt`, { maxBytes: LIMITS.robotsBytes, timeout });
  if (reply.kind === 'failure')
    return reply.fault === 'redirect-loop' || reply.fault === 'private' ? parseRobots(origin, new Uint8Array()) : reply;
  if (isServerTrouble(reply.status)) {
    const failure = httpFailure(reply.status, reply.headers['retry-after'], Date.now());
    return { ...failure, reason: `robots.txt answers ${failure.reason}` };
  }
  // A rule that the size limit cut short would match too much, so the last partial line is dropped.
  const { body } = reply;
  const whole =
    body.length < LIMITS.robotsBytes
      ? body
      : body.subarray(0, Math.max(body.lastIndexOf(10), body.lastIndexOf(13)) + 1);
  return parseRobots(origin, reply.status < 300 ? whole : new Uint8Array());
}

import { createRequire } from 'node:module';
import { type Failure, httpFailure, isServerTrouble } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import type { Fetch } from './fetch.js';

interface ParsedRobots {
  isAllowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
  getSitemaps(): string[];
}

// The package's own types do not describe its CommonJS export.
const parse = createRequire(import.meta.url)('robots-parser') as (url: string, text: string) => ParsedRobots;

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
  // As in Google's parser, a byte order mark is skipped only at the start, even a partial one. robots-parser would
  // trim one on any line.
  const text = new TextDecoder()
    .decode(bytes)
    .replace(/^\uFFFD+/, '')
    .replaceAll('\uFEFF', '\uFFFD');
  const rules = parse(`${origin}/robots.txt`, text);
  const seconds = rules.getCrawlDelay(agent) ?? 0;
  return {
    kind: 'robots',
    allows: (url) => rules.isAllowed(url, agent) !== false,
    crawlDelay: Number.isFinite(seconds) && seconds > 0 ? seconds * 1000 : 0,
    sitemaps: rules.getSitemaps(),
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
  const whole = body.length < LIMITS.robotsBytes ? body : body.subarray(0, body.lastIndexOf(10) + 1);
  return parseRobots(origin, reply.status < 300 ? whole : new Uint8Array());
}

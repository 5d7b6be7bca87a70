import type { SimulatedVisit } from './revisit-run.js';
import type { TracedPage } from './trace-file.js';

export interface Score {
  readonly visits: number;
  /** The part of the pages' lifetimes in which the copy was the true page. */
  readonly freshness: number;
  /** The mean time from a change to the visit that saw it, or to the end; null if nothing changed. */
  readonly delay: number | null;
}

export function scoreOf(trace: readonly TracedPage[], visits: Iterable<SimulatedVisit>, until: number): Score {
  const seen = new Uint32Array(trace.length);
  let [count, stale, changeCount, delay] = [0, 0, 0, 0];
  const see = (page: number, at: number): void => {
    const { changes, deleted } = trace[page] as TracedPage;
    const end = Math.min(at, deleted);
    let next = seen[page] as number;
    stale += Math.max(end - (changes[next] ?? Infinity), 0);
    for (; (changes[next] ?? Infinity) <= end; next++, changeCount++) delay += end - (changes[next] as number);
    seen[page] = next;
  };
  for (const { page, at } of visits) {
    count++;
    see(page, at);
  }
  for (const page of trace.keys()) see(page, until);
  const lifetime = lifetimeOf(trace, until);
  return {
    visits: count,
    freshness: lifetime > 0 ? 1 - stale / lifetime : 1,
    delay: changeCount > 0 ? delay / changeCount : null,
  };
}

export function lifetimeOf(trace: readonly TracedPage[], until: number): number {
  return trace.reduce((sum, { created, deleted }) => sum + Math.max(Math.min(deleted, until) - created, 0), 0);
}

/** The time from each change of a page to its next, or to the end. */
export function gapsOf({ changes, deleted }: TracedPage, until: number): number[] {
  return changes.map((at, index) => Math.min(changes[index + 1] ?? deleted, until) - at).filter((gap) => gap > 0);
}

/** The mean wait for a visit, counted up to `span`. With a visit every T, the wait passes s with the chance 1 − s/T. */
export function waitWithin(span: number, interval: number): number {
  return span < interval ? span - (span * span) / (2 * interval) : interval / 2;
}

/**
 * How many evenly spaced visits reach a given freshness. It averages over all phases of the schedule, since one
 * phase may fall just after a trace's bulk edits by luck.
 */
export function evenVisitsFor(trace: readonly TracedPage[], freshness: number, until: number): number {
  const lifetime = lifetimeOf(trace, until);
  const gaps = trace.flatMap((page) => gapsOf(page, until));
  const staleAt = (period: number): number => gaps.reduce((sum, gap) => sum + waitWithin(gap, period), 0);
  let [low, high] = [1, 1000 * lifetime];
  while (high > 1.0001 * low) {
    const middle = Math.sqrt(low * high);
    if (staleAt(middle) < (1 - freshness) * lifetime) low = middle;
    else high = middle;
  }
  return lifetime / low;
}

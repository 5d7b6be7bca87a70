import type { LinkGraph, Moment } from './link-graph.js';

export const DAMPING = 0.85;
const MOST_ROUNDS = 200;
/** Rows between two chances to pause. */
const ROWS_PER_STEP = 4096;

export interface Ranks {
  /** By page id. They average 1. */
  readonly ranks: Float64Array;
  /** What each page gets from the random jump. */
  readonly jump: number;
}

export interface RunOptions {
  /** A run ends when a round moves the average rank by less than this. */
  readonly tolerance: number;
  /** Assumes that each queued page links back to the pages that link to it, as often as the visited pages did. */
  readonly guessesLinksBack: boolean;
}

type Rows = ReturnType<LinkGraph['rows']>;

/**
 * PageRank by power iteration, over the graph as it stood at one moment. The rank of pages without links is spread evenly.
 * It yields the amount of work done since the last yield, so that a caller can spread a long run over many visits.
 * It starts afresh, so the same graph always gives the same ranks, and equal pages tie exactly.
 */
export function* rankRun(graph: LinkGraph, moment: Moment, options: RunOptions): Generator<number, Ranks> {
  const rows = graph.rows(moment.visits);
  const pages = graph.pages.slice(0, moment.pages);
  let ranks = new Float64Array(graph.highestId + 1);
  let next = new Float64Array(ranks.length);
  const partsBack = options.guessesLinksBack ? partsGivenBack(rows, ranks.length, moment.reciprocity) : undefined;
  const givenBack = partsBack && new Float32Array(ranks.length);
  for (const page of pages) ranks[page] = 1;
  yield graph.size;

  let jump = 1;
  for (let round = 0, moved = Infinity; round < MOST_ROUNDS && moved > options.tolerance * pages.length; round++) {
    clear(pages, next);
    if (partsBack && givenBack) multiply(pages, ranks, partsBack, givenBack);
    for (let row = 0; row < rows.sources.length; row += ROWS_PER_STEP) yield passOn(rows, row, ranks, next, givenBack);
    jump = 1 - sumOver(pages, next) / pages.length;
    moved = addJump(pages, jump, next, ranks);
    [ranks, next] = [next, ranks];
    yield pages.length;
  }
  return { ranks, jump };
}

export function runToEnd(run: Generator<number, Ranks>): Ranks {
  let step = run.next();
  while (!step.done) step = run.next();
  return step.value;
}

/** For each queued page, the part of its rank that each page linking to it gets back. */
function partsGivenBack({ sources, starts, ends, targets }: Rows, size: number, reciprocity: number): Float32Array {
  const linksIn = new Float32Array(size);
  for (let row = 0; row < sources.length; row++) {
    for (let link = starts[row] as number; link < (ends[row] as number); link++) {
      const target = targets[link] as number;
      linksIn[target] = (linksIn[target] as number) + 1;
    }
  }
  for (const page of sources) linksIn[page] = 0;
  linksIn.forEach((count, page) => {
    if (count > 0) linksIn[page] = (DAMPING * reciprocity) / count;
  });
  return linksIn;
}

/** Passes on the ranks of one step's rows. Returns the number of links. */
function passOn(rows: Rows, first: number, ranks: Float64Array, next: Float64Array, givenBack?: Float32Array): number {
  const { sources, starts, ends, targets } = rows;
  const last = Math.min(first + ROWS_PER_STEP, sources.length);
  let links = 0;
  for (let row = first; row < last; row++) {
    const page = sources[row] as number;
    const start = starts[row] as number;
    const end = ends[row] as number;
    const share = (DAMPING * (ranks[page] as number)) / (end - start);
    let back = 0;
    for (let link = start; link < end; link++) {
      const target = targets[link] as number;
      // A revisit in mid-run may have put in a link to a page that is newer than the run.
      if (target >= next.length) continue;
      next[target] = (next[target] as number) + share;
      if (givenBack) back += givenBack[target] as number;
    }
    next[page] = (next[page] as number) + back;
    links += end - start;
  }
  return links;
}

// These go by the list of pages, because most ids may belong to URLs that are out of scope, and so not in the graph.

function clear(pages: Int32Array, values: Float64Array): void {
  for (let index = 0; index < pages.length; index++) values[pages[index] as number] = 0;
}

function multiply(pages: Int32Array, left: Float64Array, right: Float32Array, product: Float32Array): void {
  for (let index = 0; index < pages.length; index++) {
    const page = pages[index] as number;
    product[page] = (left[page] as number) * (right[page] as number);
  }
}

function sumOver(pages: Int32Array, values: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < pages.length; index++) sum += values[pages[index] as number] as number;
  return sum;
}

/** Returns how far the ranks have moved in this round. */
function addJump(pages: Int32Array, jump: number, next: Float64Array, before: Float64Array): number {
  let moved = 0;
  for (let index = 0; index < pages.length; index++) {
    const page = pages[index] as number;
    next[page] = (next[page] as number) + jump;
    moved += Math.abs((next[page] as number) - (before[page] as number));
  }
  return moved;
}

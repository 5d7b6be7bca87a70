import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { LinkGraph, type Moment } from './link-graph.js';
import { DAMPING, type Ranks, type RunOptions, rankRun } from './rank-run.js';

interface RunRequest {
  readonly moment: Moment;
  readonly options: RunOptions;
}

/**
 * Scores for a growing graph. Invariant: they are the PageRank of one past moment, plus what each page visited since
 * has passed on. So it does not matter when a run ends, and a replay needs only the last run.
 */
export class PartialRanks {
  readonly graph = new LinkGraph();
  /** What the random jump gives each page, and so the score of a page that is known without a link. */
  jump = 1;
  /** The latest run that was asked for, until it has ended. */
  wanted: RunRequest | undefined;
  private readonly scores = new Column();
  private readonly isStartPage = Column.ofBytes();
  private lastRun: Float64Array | undefined;
  #running: { readonly request: RunRequest; readonly run: Generator<number, Ranks> } | undefined;
  #hasAdvanced = false;

  scoreOf(page: PageId): number {
    return this.scores.get(page);
  }

  /** Zero for a page that was found since. */
  atLastRun(page: PageId): number {
    return this.lastRun?.[page] ?? 0;
  }

  /** The part of a page's score that links gave it. A page that a link has led to since the last run has no other part. */
  inflowOf(page: PageId): number {
    const hasJump = this.atLastRun(page) > 0 || this.isStartPage.get(page) === 1;
    return Math.max(this.scoreOf(page) - (hasJump ? this.jump : 0), 0);
  }

  /** What a visited page gives to each of its links. */
  shareOf(page: PageId): number {
    return (DAMPING * this.scoreOf(page)) / this.graph.countLinksOf(page);
  }

  /** Gives a seed or a swept page its starting score. */
  start(page: PageId): void {
    this.graph.add(page);
    if (!this.isStartPage.get(page) && this.atLastRun(page) === 0) this.scores.add(page, this.jump);
    this.isStartPage.set(page, 1);
  }

  visited(page: PageId, targets: readonly PageId[]): void {
    if (!this.graph.has(page)) this.start(page);
    this.graph.setLinks(page, targets);
    this.#passOn(page);
  }

  /** Asks for a run over the graph as it is now. It replaces an earlier one that has not started. */
  want(options: RunOptions): void {
    this.wanted = { moment: this.graph.now(), options };
  }

  /** Works on the wanted run for about that many links. Returns its moment if it has ended, and so changed the scores. */
  advance(links: number): Moment | undefined {
    // A resumed crawl needs its scores back before its first visit, and a new crawl's first run is small.
    const limit = this.#hasAdvanced && this.lastRun ? links : Infinity;
    this.#hasAdvanced = true;
    const { wanted } = this;
    this.#running ??= wanted && { request: wanted, run: rankRun(this.graph, wanted.moment, wanted.options) };
    for (let work = 0; this.#running && work < limit; ) {
      const { request, run } = this.#running;
      const step = run.next();
      if (step.done) {
        if (request === wanted) this.wanted = undefined;
        this.#adopt(step.value, request.moment);
        return request.moment;
      }
      work += step.value;
    }
    return undefined;
  }

  #adopt({ ranks, jump }: Ranks, moment: Moment): void {
    const { pages, visited } = this.graph;
    this.#running = undefined;
    this.lastRun = ranks;
    this.jump = jump;
    pages.slice().forEach((page, index) => {
      this.scores.set(page, index < moment.pages ? (ranks[page] as number) : jump * this.isStartPage.get(page));
    });
    for (const page of visited.slice(moment.visits)) this.#passOn(page);
  }

  #passOn(page: PageId): void {
    const share = this.shareOf(page);
    for (const target of this.graph.linksOf(page)) this.scores.add(target, share);
  }
}

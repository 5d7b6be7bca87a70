import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { LinkGraph, type Moment } from './link-graph.js';
import { DAMPING, type Ranks, type RunOptions, rankRun } from './rank-run.js';

interface Run {
  readonly moment: Moment;
  readonly run: Generator<number, Ranks>;
}

/**
 * Scores for a growing graph. Invariant: they are the PageRank of one past moment, plus what each page visited since
 * has passed on. That holds whenever the run is made, so it can take its time, and a replay needs only the last one.
 */
export class PartialRanks {
  readonly graph = new LinkGraph();
  /** What the random jump gives each page, and so the score of a page that is known without a link. */
  jump = 1;
  readonly #scores = new Column();
  readonly #isStarter = Column.ofIntegers();
  #lastRun: Float64Array | undefined;
  #wanted: Run | undefined;
  #running: Run | undefined;

  scoreOf(page: PageId): number {
    return this.#scores.get(page);
  }

  /** What a visited page gives to each of its links. */
  shareOf(page: PageId): number {
    return (DAMPING * this.scoreOf(page)) / this.graph.linksOf(page).length;
  }

  start(page: PageId): void {
    this.graph.add(page);
    if (!this.#isStarter.get(page) && !this.#lastRun?.[page]) this.#scores.add(page, this.jump);
    this.#isStarter.set(page, 1);
  }

  visited(page: PageId, targets: readonly PageId[]): void {
    if (!this.graph.has(page)) this.start(page);
    this.graph.setLinks(page, targets);
    this.#passOn(page);
  }

  /** Asks for a run over the graph as it is now. */
  want(options: RunOptions): void {
    const moment = this.graph.now();
    // A generator does nothing until it is asked, so a run that a later one replaces costs nothing.
    this.#wanted = { moment, run: rankRun(this.graph, moment, options) };
  }

  /** Takes the run that is wanted through about so many links. Returns its moment if it has ended, and the scores are new. */
  advance(links: number): Moment | undefined {
    if (!this.#running) [this.#running, this.#wanted] = [this.#wanted, undefined];
    // The first run is small, or it is the one that gives a resumed crawl its scores back.
    for (let work = 0; this.#running && (work < links || !this.#lastRun); ) {
      const { moment, run } = this.#running;
      const step = run.next();
      if (step.done) {
        this.#adopt(step.value, moment);
        return moment;
      }
      work += step.value;
    }
    return undefined;
  }

  #adopt({ ranks, jump }: Ranks, moment: Moment): void {
    const { pages, visited } = this.graph;
    this.#running = undefined;
    this.#lastRun = ranks;
    this.jump = jump;
    pages.slice().forEach((page, index) => {
      this.#scores.set(page, index < moment.pages ? (ranks[page] as number) : jump * this.#isStarter.get(page));
    });
    for (const page of visited.slice(moment.visits)) this.#passOn(page);
  }

  #passOn(page: PageId): void {
    const share = this.shareOf(page);
    for (const target of this.graph.linksOf(page)) this.#scores.add(target, share);
  }
}

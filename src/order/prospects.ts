import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { Folders } from './folders.js';
import { GroupMeans } from './group-means.js';
import type { Moment } from './link-graph.js';
import type { PartialRanks } from './partial-ranks.js';

/**
 * The power that each sign is raised to. test/bench/order-fit.js fits them afresh, and validates by leaving one graph out.
 * A page's finder is the first page that linked to it, and its siblings are the other pages with that finder.
 */
export const WEIGHTS = {
  /** The rank that it has from links. A page that has some already will get more from the pages not yet seen. */
  inflow: 0.2,
  /** Its links, each counted as if from an average page, because a partial graph overrates the pages near the seeds. */
  votes: 0.2,
  /** The most new links that have followed a link to it, as a section's pages follow its heading in a list. */
  followers: 0.1,
  /**
   * This one counts against a page: links from the siblings listed just before and after it. Each page of a manual has
   * those, seen or not, and following them would read the manual from cover to cover.
   */
  neighbours: 0.3,
  finderRank: 0.2,
  /** A short list of links is a choice, and a long one an index. */
  finderBrevity: 0.06,
  siblingRank: 0.5,
  /** How many new pages its visited siblings led to. */
  siblingFinds: 0.08,
  /** How many new pages the visited pages in its URL's folder led to. */
  folderFinds: 0.15,
  /** For a folder's front page, the pages known in the folder. */
  folderSize: 0.09,
};
export type Weights = typeof WEIGHTS;

/** Keeps a page that no link leads to, or only a faint one, from scoring nothing. */
const LEAST_INFLOW = 0.05;
const LEAST_VOTES = 0.01;
const MOST_FOLLOWERS = 255;

/**
 * Guesses what partial PageRank cannot see: the rank that a queued page will get from unvisited pages, and what it leads to.
 * Invariant: a guess depends only on the latest run and on the links to that page, so a replay arrives at the same one.
 */
export class Prospects {
  private readonly folders = new Folders();
  private readonly finders = Column.ofIntegers();
  /** Each page's place among its siblings, from 1. */
  private readonly places = Column.ofIntegers();
  private readonly neighbours = Column.ofBytes();
  private readonly finds = Column.ofIntegers();
  private readonly votes = new Column(Float32Array);
  private readonly followers = Column.ofBytes();
  private readonly atRun = {
    siblingRanks: new GroupMeans(),
    siblingFinds: new GroupMeans(),
    folderFinds: new GroupMeans(),
    folderSizes: new Int32Array(0),
    reciprocity: 0.5,
    usualLinks: 1,
  };
  readonly #ranks: PartialRanks;
  readonly #urlOf: (page: PageId) => string;
  readonly #weights: Weights;

  constructor(ranks: PartialRanks, urlOf: (page: PageId) => string, weights: Weights) {
    this.#ranks = ranks;
    this.#urlOf = urlOf;
    this.#weights = weights;
  }

  add(page: PageId): void {
    if (this.folders.of(page) === 0) this.folders.add(page, this.#urlOf(page));
  }

  /** Call it before the graph learns of the visit. */
  visited(page: PageId, targets: readonly PageId[]): void {
    const { graph } = this.#ranks;
    const isFirstVisit = !graph.isVisited(page);
    this.add(page);
    let heading = 0;
    let run = 0;
    for (const target of targets) {
      this.add(target);
      const isNew = this.finders.get(target) === 0 && !graph.isVisited(target);
      if (isNew || isFirstVisit) this.votes.add(target, 1 / targets.length);
      if (!isNew) {
        if (isFirstVisit && this.#areNeighbours(page, target)) this.neighbours.add(target, 1);
        heading = target;
        run = 0;
        continue;
      }
      this.finders.set(target, page);
      this.finds.add(page, 1);
      this.places.set(target, this.finds.get(page));
      run = Math.min(run + 1, MOST_FOLLOWERS);
      if (heading !== 0 && run > this.followers.get(heading)) this.followers.set(heading, run);
    }
  }

  /** Sums up the pages that a run has just ranked. */
  learnFromRun(moment: Moment): void {
    const { graph } = this.#ranks;
    const siblingRanks = new GroupMeans(graph.highestId);
    const siblingFinds = new GroupMeans(graph.highestId);
    const folderFinds = new GroupMeans(this.folders.count);
    const folderSizes = new Int32Array(this.folders.count + 1);
    let links = 0;
    for (const page of graph.visited.slice(0, moment.visits)) {
      const finds = Math.log1p(this.finds.get(page));
      siblingRanks.add(this.finders.get(page), this.#logRankOf(page));
      siblingFinds.add(this.finders.get(page), finds);
      folderFinds.add(this.folders.of(page), finds);
      links += graph.countLinksOf(page);
    }
    for (const page of graph.pages.slice(0, moment.pages)) {
      const folder = this.folders.of(page);
      folderSizes[folder] = (folderSizes[folder] as number) + 1;
    }
    const { reciprocity } = moment;
    const usualLinks = 1 + links / Math.max(moment.visits, 1);
    Object.assign(this.atRun, { siblingRanks, siblingFinds, folderFinds, folderSizes, reciprocity, usualLinks });
  }

  /** A factor for a queued page's rank. It is about 1 for a page whose signs are ordinary. */
  factorOf(page: PageId): number {
    const { siblingRanks, siblingFinds, folderFinds, folderSizes, reciprocity, usualLinks } = this.atRun;
    const ranks = this.#ranks;
    const weights = this.#weights;
    const finder = this.finders.get(page);
    const folder = this.folders.of(page);
    // Where links are returned, as in a manual, rank stays near where it is seen. Elsewhere the count of links says more.
    let sum =
      weights.inflow * Math.log(LEAST_INFLOW + ranks.inflowOf(page) / ranks.jump) +
      weights.votes * (1 - reciprocity) * Math.log((LEAST_VOTES + this.votes.get(page)) * usualLinks) +
      weights.followers * Math.log1p(this.followers.get(page)) -
      weights.neighbours * this.neighbours.get(page) +
      weights.siblingRank * siblingRanks.leadOf(finder) +
      weights.siblingFinds * siblingFinds.leadOf(finder) +
      weights.folderFinds * folderFinds.leadOf(folder);
    if (finder !== 0) {
      sum += weights.finderRank * reciprocity * this.#logRankOf(finder);
      sum += weights.finderBrevity * Math.log(usualLinks / (1 + ranks.graph.countLinksOf(finder)));
    }
    if (this.folders.isFrontPage(page)) sum += weights.folderSize * Math.log(folderSizes[folder] || 1);
    return Math.exp(sum);
  }

  #areNeighbours(a: PageId, b: PageId): boolean {
    return this.finders.get(a) === this.finders.get(b) && Math.abs(this.places.get(a) - this.places.get(b)) === 1;
  }

  /** Zero for a page that had nothing from links at the latest run. */
  #logRankOf(page: PageId): number {
    return Math.log(Math.max(this.#ranks.atLastRun(page) / this.#ranks.jump, 1));
  }
}

import { hashOfTerm } from './terms.js';

const KEYWORDS = 50;
const CANDIDATES_KEPT = 5000;
/** Terms are counted by hash, so that memory stays flat however many there are. */
const BUCKETS = 2 ** 20;
/** Two pages on one topic seldom have a cosine above this. */
const FULL_SIMILARITY = 0.4;

function frequencies(terms: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) if (!/^\d+$/.test(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** How rare each term is among the pages that are off the topic. Counting on-topic pages would make the topic's words seem common. */
export class Background {
  private readonly pagesWith = new Float32Array(BUCKETS);
  private pages = 0;

  add(terms: readonly string[], weight: number): void {
    this.pages += weight;
    for (const term of new Set(terms)) {
      const bucket = (hashOfTerm(term) >>> 1) % BUCKETS;
      this.pagesWith[bucket] = (this.pagesWith[bucket] as number) + weight;
    }
  }

  rarityOf(term: string): number {
    const pagesWith = this.pagesWith[(hashOfTerm(term) >>> 1) % BUCKETS] as number;
    return Math.max(Math.log((this.pages + 2) / (pagesWith + 1)), 0);
  }
}

/** The terms that set some pages apart from the background: the heaviest in their TF-IDF centroid. */
export class Keywords {
  private centroid = new Map<string, number>();
  /** The heaviest has weight 1. */
  private weights = new Map<string, number>();
  private weightsByHash = new Map<number, number>();

  constructor(private readonly background: Background) {}

  get isEmpty(): boolean {
    return this.weights.size === 0;
  }

  /** Has no effect until `choose`. */
  add(terms: readonly string[], weight: number): void {
    const counts = [...frequencies(terms)].map(([term, count]) => [term, 1 + Math.log(count)] as const);
    const length = Math.sqrt(counts.reduce((sum, [, count]) => sum + count ** 2, 0));
    for (const [term, count] of counts)
      this.centroid.set(term, (this.centroid.get(term) ?? 0) + (weight * count) / length);
    if (this.centroid.size > 10 * CANDIDATES_KEPT) this.#ranked();
  }

  choose(): void {
    const best = this.#ranked().slice(0, KEYWORDS);
    const heaviest = best[0]?.[1] || 1;
    this.weights = new Map(best.map(([term, weight]) => [term, weight / heaviest]));
    this.weightsByHash = new Map([...this.weights].map(([term, weight]) => [hashOfTerm(term), weight]));
  }

  /** From 0 to 1. */
  weightOf(termHash: number): number {
    return this.weightsByHash.get(termHash) ?? 0;
  }

  /** From 0 to 1. */
  similarityOf(terms: readonly string[]): number {
    if (this.isEmpty) return 0;
    let product = 0;
    let squares = 0;
    for (const [term, count] of frequencies(terms)) {
      const weight = (1 + Math.log(count)) * this.background.rarityOf(term);
      product += weight * (this.weights.get(term) ?? 0);
      squares += weight ** 2;
    }
    const lengths = Math.sqrt(squares) * Math.hypot(...this.weights.values());
    return product > 0 ? Math.min(product / lengths / FULL_SIMILARITY, 1) : 0;
  }

  /** Heaviest first. Forgets the terms that are too light ever to matter. */
  #ranked(): (readonly [string, number])[] {
    const ranked = [...this.centroid]
      .map(([term, weight]) => [term, weight * this.background.rarityOf(term)] as const)
      .sort(([, a], [, b]) => b - a)
      .slice(0, CANDIDATES_KEPT);
    this.centroid = new Map(ranked.map(([term]) => [term, this.centroid.get(term) as number]));
    return ranked;
  }
}

/** Terms are counted by hash, so that memory stays flat however many there are. */
const BUCKETS = 2 ** 18;
/** Each term starts as if it had led to this many average pages, so that one lucky link proves little. */
const PRIOR_VISITS = 3;

const bucketOf = (termHash: number): number => (termHash >>> 1) % BUCKETS;

/** Learns which words in URLs and link texts lead to the topic, from how the pages behind them turned out. */
export class LinkWords {
  private readonly visitsWith = new Float32Array(BUCKETS);
  private readonly worthWith = new Float32Array(BUCKETS);
  private visits = 0;
  private worth = 0;

  /** `worth` is from 0 to 1. */
  learn(termHashes: readonly number[], worth: number): void {
    this.visits++;
    this.worth += worth;
    for (const bucket of termHashes.map(bucketOf)) {
      this.visitsWith[bucket] = (this.visitsWith[bucket] as number) + 1;
      this.worthWith[bucket] = (this.worthWith[bucket] as number) + worth;
    }
  }

  /** How much better than average the pages behind a term were, from -1 to 1. A word that all links have gets 0. */
  liftOf(termHash: number): number {
    const bucket = bucketOf(termHash);
    const visits = this.visitsWith[bucket] as number;
    if (visits === 0 || visits === this.visits) return 0;
    return ((this.worthWith[bucket] as number) - (visits * this.worth) / this.visits) / (visits + PRIOR_VISITS);
  }
}

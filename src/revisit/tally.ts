/** Changes and the time in which they were seen, with old evidence fading. */
export class Tally {
  #changes = 0;
  #exposure = 0;
  #at = -Infinity;

  get exposure(): number {
    return this.#exposure;
  }

  /** Evidence falls to 1/e in `memory`. */
  add(changes: number, exposure: number, at: number, memory: number): void {
    const kept = Math.exp(-Math.max(at - this.#at, 0) / memory);
    this.#changes = kept * this.#changes + changes;
    this.#exposure = kept * this.#exposure + exposure;
    this.#at = Math.max(at, this.#at);
  }

  /** The posterior mean, under a gamma prior with the mean `prior` that weighs as much as `strength` changes. */
  rate(prior: number, strength: number): number {
    return (this.#changes + strength) / (this.#exposure + strength / prior);
  }
}

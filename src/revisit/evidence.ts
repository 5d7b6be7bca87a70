/** The latest time steps that are remembered. */
export const STEPS = 64;

/** When a group's pages changed, against what their rates led one to expect. Times are in whole steps. */
export class Activity {
  /** For each step, the changes seen and then those expected. */
  readonly #cells = new Float32Array(2 * STEPS);
  #latest = -Infinity;

  add(step: number, seen: number, expected: number): void {
    if (step <= this.#latest - STEPS) return;
    for (let next = Math.max(this.#latest + 1, step - STEPS + 1); next <= step; next++)
      this.#cells.fill(0, cellOf(next), cellOf(next) + 2);
    this.#latest = Math.max(this.#latest, step);
    const cell = cellOf(step);
    this.#cells[cell] = (this.#cells[cell] as number) + seen;
    this.#cells[cell + 1] = (this.#cells[cell + 1] as number) + expected;
  }

  /** The group's rate in a step, as a multiple of its usual rate. `prior` is the same figure for a wider group. */
  level(step: number, prior: number, strength: number): number {
    if (step > this.#latest || step <= this.#latest - STEPS) return prior;
    const cell = cellOf(step);
    return ((this.#cells[cell] as number) + strength) / ((this.#cells[cell + 1] as number) + strength / prior);
  }
}

function cellOf(step: number): number {
  return 2 * (step & (STEPS - 1));
}

/** Changes and the time in which they were seen, with old evidence fading. */
export class Tally {
  #changes = 0;
  #exposure = 0;
  #at = -Infinity;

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

/** A belief about one coefficient, before any evidence. */
export type Belief = readonly [mean: number, deviation: number];

/** A Poisson regression that learns from one visit at a time, as an extended Kalman filter does. */
export class Regression {
  readonly #weights: number[];
  readonly #covariance: number[];

  constructor(beliefs: readonly Belief[]) {
    this.#weights = beliefs.map(([mean]) => mean);
    this.#covariance = beliefs.flatMap(([, deviation], row) =>
      beliefs.map((_, column) => (row === column ? deviation ** 2 : 0)),
    );
  }

  /** The factor by which these features multiply a rate. */
  factor(features: readonly number[]): number {
    return Math.exp(dot(this.#weights, 0, features));
  }

  /** `expected` is the number of changes that was foretold for the visit, with `factor` included. */
  learn(features: readonly number[], expected: number, changed: boolean): void {
    const [weights, covariance, size] = [this.#weights, this.#covariance, features.length];
    // A visit only tells whether there was a change, so it says little where one was all but certain.
    const ifChanged = expected > 1e-9 ? expected / Math.expm1(expected) : 1;
    const [score, information] = [changed ? ifChanged : -expected, expected * ifChanged];
    const pull = features.map((_, row) => dot(covariance, row * size, features));
    const damping = 1 + Math.max(information, Math.abs(score)) * dot(pull, 0, features);
    for (let row = 0; row < size; row++) {
      const step = (pull[row] as number) / damping;
      weights[row] = (weights[row] as number) + step * score;
      for (let column = 0, cell = row * size; column < size; column++, cell++)
        covariance[cell] = (covariance[cell] as number) - information * step * (pull[column] as number);
    }
  }
}

function dot(values: readonly number[], start: number, features: readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < features.length; index++)
    sum += (values[start + index] as number) * (features[index] as number);
  return sum;
}

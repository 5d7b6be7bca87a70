/** The weight of the latest visit in the moving averages. */
const WEIGHT = 0.2;
/** A host that fails one visit in ten is not slowed down. */
const BEARABLE_ERRORS = 0.35;
const LONGEST_GAP_FOR_ERRORS = 2000;
const SLOW = 300;
const TIMES_SLOWER = 3;
const LONGEST_GAP = 10_000;
/** The usual latency creeps up by this factor, so that a host which stays slow comes to count as normal. */
const DRIFT = 1.02;

/** An adaptive delay between requests: it grows as the host fails or slows down, and shrinks as it recovers. */
export class Pace {
  #errors = 0;
  #latency: number | undefined;
  #usual = Infinity;

  /** `latency` is the milliseconds until the response began, if one came. */
  saw(hasErred: boolean, latency: number | undefined): void {
    this.#errors += WEIGHT * (Number(hasErred) - this.#errors);
    if (latency === undefined) return;
    this.#latency = (1 - WEIGHT) * (this.#latency ?? latency) + WEIGHT * latency;
    this.#usual = Math.min(DRIFT * this.#usual + 1, this.#latency);
  }

  /** A host that has slowed gets about one request at a time. */
  get gap(): number {
    const latency = this.#latency ?? 0;
    const forErrors = (LONGEST_GAP_FOR_ERRORS * (this.#errors - BEARABLE_ERRORS)) / (1 - BEARABLE_ERRORS);
    const hasSlowed = latency > SLOW && latency > TIMES_SLOWER * this.#usual;
    return Math.round(Math.max(0, forErrors, hasSlowed ? Math.min(latency, LONGEST_GAP) : 0));
  }
}

/** How much of an average the latest visit makes up. */
const WEIGHT = 0.2;
/** A host that fails one visit in ten is left at its pace. */
const BEARABLE_ERRORS = 0.35;
const LONGEST_GAP_FOR_ERRORS = 2000;
const SLOW = 300;
const TIMES_SLOWER = 3;
const LONGEST_GAP = 10_000;
/** A host that stays slow is in time taken to be so by nature. */
const DRIFT = 1.02;

/** The gap that a host's own state asks for: it grows as the host errs or slows, and shrinks as it recovers. */
export class Pace {
  #errors = 0;
  #latency: number | undefined;
  #usual = Infinity;

  /** Takes the milliseconds until the answer began, where one came. */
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

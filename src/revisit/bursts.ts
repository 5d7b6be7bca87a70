import { clamp } from '../model/clamp.js';
import type { Observation } from '../model/page.js';

// One edit often changes many pages of a group at once. Time is cut into steps, and for each step a group keeps the
// chance that such an edit fell in it. Every visit whose interval covers the step revises that chance by Bayes's rule.

const STEPS_PER_PERIOD = 8;
/** The latest steps that are remembered. */
const STEPS = 32;
/** The parts of a group that one edit may reach. */
const REACHES = [0.015, 0.06, 0.25, 0.8] as const;
/** Before any evidence, this part of a group's changes is taken to come in bursts, of each reach alike. */
const PART_IN_BURSTS = 0.3;
/** That guess weighs as much as this many bursts. */
const HABIT_PRIOR = 2;
/** A burst counts as noticed once it is this many times as likely as usual. */
const NOTICED_AT = 5;
/** Of the chance that a page changed, at least this part has another cause than any one step. */
const LEAST_ELSEWHERE = 0.1;
/** However quiet its groups were, this part of a page's usual changes may still have happened. */
const LEAST_OWN = 0.3;

/** Bursts reach busy pages more often than calm ones, by this power of their rates. */
const EXPOSURE_POWER = 0.7;

// A step's cell holds the chance of each reach, and then these.
/** The changes that the group's mean page has in a step. */
const CHANGES = 4;
/** The part of the group that bursts reached: as expected beforehand, and given the visits since. */
const USUAL = 5;
const LIKELY = 6;
/** The part of the step that had passed when a burst was noticed, or 1. */
const END = 7;
const WIDTH = 8;

/** How often bursts of each reach have come, against the first guess. Groups of one kind learn it together. */
export class Habits {
  readonly #seen = REACHES.map(() => HABIT_PRIOR);
  readonly #guessed = REACHES.map(() => HABIT_PRIOR);

  add(kind: number, seen: number, guessed: number): void {
    this.#seen[kind] = (this.#seen[kind] as number) + seen;
    this.#guessed[kind] = (this.#guessed[kind] as number) + guessed;
  }

  factor(kind: number): number {
    return (this.#seen[kind] as number) / (this.#guessed[kind] as number);
  }
}

/** The recent bursts of one group. */
export class Bursts {
  /** The rate of the group's mean page. */
  #rate = 0;
  readonly #cells = new Float32Array(WIDTH * STEPS);
  #length = 0;
  #first = 0;
  #latest = -Infinity;

  constructor(private readonly habits: Habits) {}

  /** Opens the steps up to a visit. Call it before `learn`. */
  advance({ at, interval }: Observation, period: number, rate: number, pages: number): void {
    this.#rate = rate;
    const length = period / STEPS_PER_PERIOD;
    if (length > 2 * this.#length || length < this.#length / 2) {
      this.#cells.fill(0);
      this.#length = length;
      this.#first = Math.floor((at - interval) / length);
      this.#latest = this.#first - 1;
    }
    const last = Math.floor(at / this.#length);
    for (let step = Math.max(this.#latest + 1, last - STEPS + 1); step <= last; step++) this.#open(cellOf(step), pages);
    this.#latest = Math.max(this.#latest, last);
  }

  /** The changes that bursts made to a page with this rate in a span of time, less the usual number. */
  excess(rate: number, from: number, to: number): number {
    const cells = this.#cells;
    const start = from / this.#length;
    const end = to / this.#length;
    let sum = 0;
    for (let step = this.#stepAt(from), last = this.#latest; step <= last; step++) {
      const cell = cellOf(step);
      const cover = coverOf(start - step, end - step, cells[cell + END] as number);
      sum += cover * ((cells[cell + LIKELY] as number) - (cells[cell + USUAL] as number));
    }
    return sum === 0 ? 0 : this.#exposure(rate) * sum;
  }

  /** `expected` is the number of changes that the visit was expected to find, from all causes. */
  learn({ at, interval, changed }: Observation, rate: number, expected: number): void {
    const cells = this.#cells;
    const exposure = this.#exposure(rate);
    const unchanged = Math.exp(-expected);
    const end = at / this.#length;
    const start = end - interval / this.#length;
    for (let step = this.#stepAt(at - interval); step <= this.#latest; step++) {
      const cell = cellOf(step);
      const cover = coverOf(start - step, end - step, this.#at(cell + END));
      if (cover === 0) continue;
      // A change that other steps, other groups or the page itself can explain says little of this step.
      const elsewhere = changed
        ? Math.max(
            1 - unchanged * Math.exp(cover * exposure * this.#at(cell + LIKELY)),
            LEAST_ELSEWHERE * (1 - unchanged),
            1e-9,
          )
        : 0;
      let quiet = 1;
      let total = 0;
      for (let kind = 0; kind < REACHES.length; kind++) {
        const reach = REACHES[kind] as number;
        const missed = 1 - (cover * exposure * reach) / (1 + reach * (exposure - 1));
        quiet -= this.#at(cell + kind);
        cells[cell + kind] = this.#at(cell + kind) * (changed ? 1 - (1 - elsewhere) * missed : missed);
        total += this.#at(cell + kind);
      }
      this.#normalise(cell, total + Math.max(quiet, 1e-6) * (changed ? elsewhere : 1));
      // The edit came before it was noticed, so a page that is visited later in the same step has nothing left to find.
      if (changed && cells[cell + END] === 1 && this.#at(cell + LIKELY) > NOTICED_AT * this.#at(cell + USUAL))
        cells[cell + END] = clamp(end - step, 0.01, 1);
    }
  }

  /** Hands the habits what the cell's last step showed, and starts a new step in it. */
  #open(cell: number, pages: number): void {
    const [cells, before, changes] = [this.#cells, this.#at(cell + CHANGES), this.#rate * this.#length];
    let total = 1;
    REACHES.forEach((reach, kind) => {
      const guess = reach * pages < 1 ? 0 : PART_IN_BURSTS / REACHES.length / reach;
      if (guess > 0) this.habits.add(kind, this.#at(cell + kind), (guess * before) / (1 + guess * before));
      cells[cell + kind] = guess * changes * this.habits.factor(kind);
      total += this.#at(cell + kind);
    });
    this.#normalise(cell, total);
    cells[cell + CHANGES] = changes;
    cells[cell + USUAL] = this.#at(cell + LIKELY);
    cells[cell + END] = 1;
  }

  #normalise(cell: number, total: number): void {
    let likely = 0;
    for (let kind = 0; kind < REACHES.length; kind++) {
      this.#cells[cell + kind] = this.#at(cell + kind) / total;
      likely += this.#at(cell + kind) * (REACHES[kind] as number);
    }
    this.#cells[cell + LIKELY] = likely;
  }

  #exposure(rate: number): number {
    return (rate / this.#rate) ** EXPOSURE_POWER;
  }

  #stepAt(time: number): number {
    return Math.max(Math.floor(time / this.#length), this.#latest - STEPS + 1, this.#first);
  }

  #at(index: number): number {
    return this.#cells[index] as number;
  }
}

/** The chance that an edit, which fell between 0 and `end` in its step, falls in a span. Times are in steps. */
function coverOf(from: number, to: number, end: number): number {
  if (from <= 0 && to >= end) return 1;
  return Math.max(Math.min(to, end) - Math.max(from, 0), 0) / end;
}

function cellOf(step: number): number {
  return WIDTH * (step & (STEPS - 1));
}

/** The changes to expect of a page in a span of time, given its usual rate and the bursts of its groups. */
export function expectedChanges(groups: readonly Bursts[], rate: number, from: number, to: number): number {
  const usual = rate * Math.max(to - from, 0);
  let excess = 0;
  if (usual > 0) for (const bursts of groups) excess += bursts.excess(rate, from, to);
  return Math.max(usual + excess, LEAST_OWN * usual);
}

/** An estimate's `excess`: how much older than it is the bursts of its groups make a copy count. */
export function excessAge(groups: readonly Bursts[], rate: number, checkedAt: number, now: number): number {
  return expectedChanges(groups, rate, checkedAt, now) / rate - Math.max(now - checkedAt, 0);
}

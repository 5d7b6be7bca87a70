const IDLE_WAITS_TO_LEARN = 3;
const MOST_KEYS = 2000;
/** A short crawl would not earn back the opening of another tab. */
const PAGES_BEFORE_MOVING = 16;
const CAUTION_AFTER_MISS = 16;

/** What kind of tab a page should get. */
export type Placing = 'window' | 'either' | 'hidden';

/**
 * Whether one site's pages need a window, and which of its timers and endless requests are not worth waiting for.
 * One becomes idle after a few waits that brought no content. One that ever brought content is always waited for.
 */
export class Habits {
  readonly #idleWaits = new Map<string, number>();
  #withoutNeed = 0;
  #wanted = 1;

  get placing(): Placing {
    if (this.#withoutNeed < this.#wanted) return 'window';
    return this.#withoutNeed < PAGES_BEFORE_MOVING ? 'either' : 'hidden';
  }

  /** A need that shows in a hidden tab costs a second load, so each makes the next wait for more evidence. */
  drew(neededWindow: boolean, wasHidden: boolean): void {
    if (neededWindow && (wasHidden || this.#wanted === 1)) this.#wanted *= CAUTION_AFTER_MISS;
    this.#withoutNeed = neededWindow ? 0 : this.#withoutNeed + 1;
  }

  isIdle(key: string): boolean {
    return (this.#idleWaits.get(key) ?? 0) >= IDLE_WAITS_TO_LEARN;
  }

  waited(key: string, broughtContent: boolean): void {
    if (this.#idleWaits.size >= MOST_KEYS && !this.#idleWaits.has(key)) return;
    this.#idleWaits.set(key, broughtContent ? -Infinity : (this.#idleWaits.get(key) ?? 0) + 1);
  }
}

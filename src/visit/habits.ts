const IDLE_WAITS_TO_LEARN = 3;
const MOST_KEYS = 2000;

/**
 * The timers and endless requests of one site that are not worth waiting for.
 * One becomes idle after a few waits that brought no content. One that ever brought content is always waited for.
 */
export class Habits {
  readonly #idleWaits = new Map<string, number>();

  isIdle(key: string): boolean {
    return (this.#idleWaits.get(key) ?? 0) >= IDLE_WAITS_TO_LEARN;
  }

  waited(key: string, broughtContent: boolean): void {
    if (this.#idleWaits.size >= MOST_KEYS && !this.#idleWaits.has(key)) return;
    this.#idleWaits.set(key, broughtContent ? -Infinity : (this.#idleWaits.get(key) ?? 0) + 1);
  }
}

const WAITS_TO_LEARN = 3;
const MAX_KEYS = 2000;
/** Before this many pages, an idle window is reused: a short crawl would not earn back the cost of opening a tab. */
const PAGES_BEFORE_HIDING = 16;
const BACKOFF = 16;

/** A hidden tab has no window. It costs Chromium about half as much, but gets no animation frames. */
export type TabKind = 'window' | 'hidden' | 'either';

/** What the loads of one host have shown: whether its pages need a window, and which waits bring nothing. */
export class HostProfile {
  readonly #uselessWaits = new Map<string, number>();
  /** The pages in a row that needed no window, and how many it takes before a hidden tab is tried. */
  #streak = 0;
  #requiredStreak = 1;

  /** `others` sums up the first pages of all hosts, and stands in until this host has shown enough of its own. */
  constructor(private readonly others?: HostProfile) {}

  get #isNew(): boolean {
    return this.#requiredStreak === 1 && this.#streak < PAGES_BEFORE_HIDING;
  }

  get tabKind(): TabKind {
    if (this.#isNew && this.others?.tabKind === 'hidden') return 'hidden';
    if (this.#streak < this.#requiredStreak) return 'window';
    return this.#streak < PAGES_BEFORE_HIDING ? 'either' : 'hidden';
  }

  /** A wrong guess costs a second load, so each one raises the evidence that the next guess needs. */
  notePage(neededWindow: boolean, wasHidden: boolean): void {
    if (this.#isNew) this.others?.notePage(neededWindow, wasHidden);
    if (neededWindow && (wasHidden || this.#requiredStreak === 1)) this.#requiredStreak *= BACKOFF;
    this.#streak = neededWindow ? 0 : this.#streak + 1;
  }

  /** Whether a timer, request, scroll or click has been waited for a few times and has never brought content. */
  isUseless(key: string): boolean {
    return (this.#uselessWaits.get(key) ?? 0) >= WAITS_TO_LEARN;
  }

  noteWait(key: string, broughtContent: boolean): void {
    if (this.#uselessWaits.size >= MAX_KEYS && !this.#uselessWaits.has(key)) return;
    this.#uselessWaits.set(key, broughtContent ? -Infinity : (this.#uselessWaits.get(key) ?? 0) + 1);
  }
}

import { LIMITS } from '../model/limits.js';
import type { Link } from '../model/snapshot.js';
import { SIGN_OUT_LABEL } from '../site/sign-out.js';
import { isActionLabel, isActionUrl } from '../site/writes.js';
import { type Clickable, catchNavigations, drawAgain, press, survey } from './in-page/click.js';
import { scrollBack, scrollOn } from './in-page/scroll.js';
import { settle } from './settle.js';
import type { Stage } from './stage.js';

export interface Clicking extends Stage {
  /** Readies the page's own world; see in-page/hold-still.ts. */
  holdStill(): Promise<void>;
  /** Loads the page afresh, in its host's turn. */
  reload(): Promise<void>;
}

/** "Load more" is pressed while it brings links, but leaves clicks for the rest. */
const MOST_PRESSES_OF_ONE = LIMITS.clicksPerPage / 4;

/** Cards go before the controls that may replace them, and a page's own before those that every page has. */
const rankOf = ({ isControl, isMore, isFurniture }: Clickable): number =>
  3 * Number(isFurniture) + 2 * Number(isControl) - Number(isMore);

/** A card may be about paying or resetting. */
const acts = ({ label, isButton }: Clickable): boolean =>
  SIGN_OUT_LABEL.test(label) || (isActionLabel(label) && (isButton || label.split(' ').length < 3));

/** Clicks what looks clickable, and adds to `links` where the clicks would lead and what they reveal. */
export class Clicker {
  readonly #presses = new Map<string, number>();
  readonly #done = new Set<string>();
  readonly #seen = new Set<string>();
  #scrolls = 0;
  #present: readonly Clickable[] = [];

  constructor(
    private readonly stage: Clicking,
    private readonly links: Link[],
  ) {}

  async run(): Promise<void> {
    await this.#begin();
    for (let clicks = 0; clicks < LIMITS.clicksPerPage; clicks++) {
      while (this.#waiting().length === 0) if (!(await this.#scrollOn())) return;
      const [next, ...others] = this.#waiting() as [Clickable, ...Clickable[]];
      const hasLeft = await this.#press(next);
      if (hasLeft && this.#lacksAny(others)) await this.#restore(others);
    }
  }

  async #begin(): Promise<void> {
    const { world, deadline, holdStill } = this.stage;
    await deadline.race(world.callWithToolkit(scrollBack));
    await deadline.race(holdStill());
    await deadline.race(world.callWithToolkit(catchNavigations));
    await this.#look('');
  }

  /** A virtual list holds only the rows in view. */
  async #scrollOn(): Promise<boolean> {
    const { world, deadline } = this.stage;
    if (!(await deadline.race(world.callWithToolkit(scrollOn, 50)))?.steps) return false;
    await this.#look('');
    return ++this.#scrolls < LIMITS.scrollLoads;
  }

  #waiting(): Clickable[] {
    return this.#present
      .filter(({ key }) => !this.#done.has(key) && !this.stage.habits.isIdle(`click ${key}`))
      .filter((clickable) => !acts(clickable))
      .sort((a, b) => rankOf(a) - rankOf(b));
  }

  /** Returns whether the click set out for another page. */
  async #press({ key, label, isMore }: Clickable): Promise<boolean> {
    const { world, requests, habits, deadline } = this.stage;
    const [known, events] = [this.#seen.size, requests.events];
    requests.forgetPolls();
    await deadline.race(world.callWithToolkit(press, key));
    if (requests.events !== events) await settle(this.stage);
    const hasLeft = await this.#look(label);
    const hasRevealed = this.#seen.size > known;
    habits.waited(`click ${key}`, hasLeft || hasRevealed);
    this.#presses.set(key, (this.#presses.get(key) ?? 0) + 1);
    // Another tab has another list to go on with.
    if (hasRevealed && !hasLeft && !isMore)
      for (const other of this.#present) if (other.isMore) this.#done.delete(other.key);
    if (hasLeft || !hasRevealed || this.#presses.get(key) === MOST_PRESSES_OF_ONE) this.#done.add(key);
    return hasLeft;
  }

  async #look(label: string): Promise<boolean> {
    const { world, deadline } = this.stage;
    const {
      clickables = [],
      destinations = [],
      links = [],
    } = (await deadline.race(world.callWithToolkit(survey))) ?? {};
    const found = [...destinations.filter((url) => !isActionUrl(url)).map((url) => ({ url, text: label })), ...links];
    for (const link of found) if (!this.#seen.has(link.url)) this.links.push(link);
    for (const name of [...found.map(({ url }) => url), ...clickables.map(({ key }) => key)]) this.#seen.add(name);
    this.#present = clickables;
    return destinations.length > 0;
  }

  #lacksAny(wanted: readonly Clickable[]): boolean {
    const keys = new Set(this.#present.map(({ key }) => key));
    return wanted.some(({ key }) => !keys.has(key));
  }

  /** An app drew the next page although it was kept from going there. */
  async #restore(wanted: readonly Clickable[]): Promise<void> {
    const { world, deadline, reload } = this.stage;
    await deadline.race(world.call(drawAgain));
    await settle(this.stage);
    await this.#look('');
    if (!this.#lacksAny(wanted)) return;
    await deadline.race(reload());
    await settle(this.stage);
    await this.#begin();
    // What a tab or "Load more" had shown must be shown again.
    if (!this.#lacksAny(wanted)) return;
    for (const { key, isControl } of this.#present) if (isControl) this.#done.delete(key);
    for (const { key } of wanted) this.#seen.delete(key);
  }
}

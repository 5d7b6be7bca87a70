import { HOST_CLOSED } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import type { Link } from '../model/snapshot.js';
import { SIGN_OUT_LABEL } from '../site/sign-out.js';
import { isActionLabel, isActionUrl } from '../site/writes.js';
import { type Clickable, catchNavigations, press, renderAgain, survey } from './in-page/click.js';
import { awaitRows, scrollBack, scrollOn } from './in-page/scroll.js';
import { blockSideEffects, freezeStorage } from './in-page/side-effects.js';
import { scriptOf } from './isolated-world.js';
import type { PageContext } from './page-context.js';
import { settle } from './settle.js';

/** "Load more" is pressed for as long as it brings links, but may not use up all of a page's clicks. */
const MAX_PRESSES = LIMITS.clicksPerPage / 4;
const PROTECTION = scriptOf(blockSideEffects) + scriptOf(freezeStorage);

/** Cards come before controls, which may replace them. Menus and footers come last, since every page has them. */
const rankOf = ({ isControl, isMore, isFurniture }: Clickable): number =>
  3 * Number(isFurniture) + 2 * Number(isControl) - Number(isMore);

/** Whether a click might perform an action. A long label on a card, such as "Reset your password", only names a topic. */
const isAction = ({ label, isButton }: Clickable): boolean =>
  SIGN_OUT_LABEL.test(label) || (isActionLabel(label) && (isButton || label.split(' ').length < 3));

/** Keeps the page's document from navigating, submitting forms or saving anything. */
export async function forbidSideEffects({ tab, world, deadline }: PageContext): Promise<void> {
  await deadline.race(tab.cdp.send('Runtime.evaluate', { expression: PROTECTION }));
  await deadline.race(world.call(catchNavigations));
}

/** Clicks what looks clickable, and adds to `links` where the clicks would lead and what they reveal. */
export class Clicker {
  readonly #presses = new Map<string, number>();
  readonly #done = new Set<string>();
  readonly #seen = new Set<string>();
  #scrolls = 0;
  #present: readonly Clickable[] = [];

  constructor(
    private readonly context: PageContext,
    private readonly links: Link[],
  ) {}

  async run(): Promise<void> {
    const { page, interceptor } = this.context.tab;
    await interceptor.enable({ blocksWrites: true });
    await this.#pressAll();
    // Writes stay blocked until the page is gone, because a click may have set a timer.
    await page.goto('about:blank', { waitUntil: 'commit' });
    await interceptor.enable({ blocksWrites: false });
  }

  async #pressAll(): Promise<void> {
    await this.#begin();
    for (let clicks = 0; clicks < LIMITS.clicksPerPage; clicks++) {
      while (this.#unpressed().length === 0) if (!(await this.#scrollOn())) return;
      const [next, ...others] = this.#unpressed() as [Clickable, ...Clickable[]];
      const hasLeft = await this.#press(next);
      if (hasLeft && this.#lacksAny(others)) await this.#restore(others);
    }
  }

  async #begin(): Promise<void> {
    const { world, deadline } = this.context;
    await deadline.race(world.call(scrollBack, awaitRows));
    await forbidSideEffects(this.context);
    await this.#survey('');
  }

  /** A virtual list holds only the rows in view. */
  async #scrollOn(): Promise<boolean> {
    const { world, deadline } = this.context;
    if (!(await deadline.race(world.call(scrollOn, awaitRows, 50)))?.steps) return false;
    await this.#survey('');
    return ++this.#scrolls < LIMITS.scrollLoads;
  }

  #unpressed(): Clickable[] {
    return this.#present
      .filter(({ key }) => !this.#done.has(key) && !this.context.profile.isUseless(`click ${key}`))
      .filter((clickable) => !isAction(clickable))
      .sort((a, b) => rankOf(a) - rankOf(b));
  }

  /** Returns whether the click tried to open another page. */
  async #press({ key, label, isMore }: Clickable): Promise<boolean> {
    const { world, tab, profile, deadline } = this.context;
    const { requests } = tab;
    const [known, events] = [this.#seen.size, requests.events];
    requests.forgetPolls();
    await deadline.race(world.call(press, key));
    if (requests.events !== events) await settle(this.context);
    const hasLeft = await this.#survey(label);
    const hasRevealed = this.#seen.size > known;
    profile.noteWait(`click ${key}`, hasLeft || hasRevealed);
    this.#presses.set(key, (this.#presses.get(key) ?? 0) + 1);
    // The click may have switched to another tab panel, whose "Load more" has not been pressed yet.
    if (hasRevealed && !hasLeft && !isMore)
      for (const other of this.#present) if (other.isMore) this.#done.delete(other.key);
    if (hasLeft || !hasRevealed || this.#presses.get(key) === MAX_PRESSES) this.#done.add(key);
    return hasLeft;
  }

  async #survey(label: string): Promise<boolean> {
    const { world, deadline } = this.context;
    const { clickables = [], destinations = [], links = [] } = (await deadline.race(world.call(survey))) ?? {};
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

  /** Brings the page back after an app has rendered another one, although its navigation was blocked. */
  async #restore(wanted: readonly Clickable[]): Promise<void> {
    const { world, deadline } = this.context;
    await deadline.race(world.call(renderAgain));
    await settle(this.context);
    await this.#survey('');
    if (!this.#lacksAny(wanted)) return;
    await deadline.race(this.#reload());
    await settle(this.context);
    await this.#begin();
    // A reload loses what tabs and "Load more" had revealed, so they must be pressed again.
    if (!this.#lacksAny(wanted)) return;
    for (const { key, isControl } of this.#present) if (isControl) this.#done.delete(key);
    for (const { key } of wanted) this.#seen.delete(key);
  }

  async #reload(): Promise<void> {
    const { tab, control } = this.context;
    if (!(await control.awaitTurn())) throw new Error(HOST_CLOSED.reason);
    control.onRequest();
    tab.interceptor.checkDocument = ({ responseStatusCode = 200 }) => responseStatusCode === 200;
    await tab.page.reload({ waitUntil: 'commit' }).finally(() => {
      tab.interceptor.checkDocument = undefined;
    });
  }
}

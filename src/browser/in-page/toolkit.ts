import type { Link } from '../../model/snapshot.js';

export interface PendingTimer {
  /** The same for timers with the same callback and delay, on any page. */
  readonly key: string;
  /** Its callback only resolves a promise, so unrelated sleeps share its key. */
  readonly isAnonymous: boolean;
  /** Milliseconds until it fires. */
  readonly dueIn: number;
  /** Milliseconds since it was set. */
  readonly age: number;
  /** How often this page has already run a timer with this key. */
  readonly fired: number;
}

export interface TimerReport {
  readonly pending: readonly PendingTimer[];
  /** Counts the tasks posted through message ports, which is how React spreads out a render. */
  readonly tasks: number;
  /** The keys of the timers that have added text to the page. */
  readonly writers: readonly string[];
}

/** Helpers and state for the functions that run in the isolated world. It lasts as long as the document. */
export interface Toolkit {
  /** In document order, open shadow roots included. */
  elements(): Element[];
  parentOf(element: Element): Element | null;
  /** Asks a tracker in the main world. Returns undefined if the page has broken the tracker. */
  ask<Answer>(question: string): Answer | undefined;
  timers(): TimerReport;
  pause(ms: number): Promise<void>;
  /** Fires all the events of a mouse's click, since an app may listen for any of them. */
  click(target: Element): void;
  /** In a hidden tab, also fires the scroll events that a frame would. */
  scroll(box: Element, top: number): void;
  /** The links that were not there at the last call. */
  newLinks(): Link[];
  forgetLinks(): void;
  /** Whether nodes or text have changed since the last call. */
  hasChanged(): boolean;
  /** Waits for the frame after this moment, and for the observers and renders that it triggers. */
  frame(): Promise<void>;
  /**
   * Lets the page answer an action that began at `since`, by `performance.now()`: waits for frames, and for the timers
   * that were set since then and are due within `patience`. A handler may set one before the action returns.
   */
  react(since: number, patience: number): Promise<void>;
  /** State that scroll.ts and click.ts keep between calls. */
  readonly notes: Record<string, unknown>;
}

/** Runs in the main world. Returns a function that registers the answer to a question from `Toolkit.ask`. */
export function answerer(): (question: string, getAnswer: () => unknown) => void {
  // The page's scripts may replace these later.
  const [Answer, dispatch, { stringify }] = [CustomEvent, dispatchEvent.bind(window), JSON];
  return (question, getAnswer) =>
    addEventListener(`freshet:ask-${question}`, () =>
      dispatch(new Answer('freshet:answer', { detail: stringify(getAnswer()) })),
    );
}

export function toolkit(): Toolkit {
  const world = globalThis as { freshet?: Toolkit };
  if (world.freshet) return world.freshet;
  const seen = new Set<string>();
  let isChanged = false;
  let observer: MutationObserver | undefined;

  const elements = (root: Document | ShadowRoot = document, found: Element[] = []): Element[] => {
    observer?.observe(root, { childList: true, characterData: true, subtree: true, attributeFilter: ['href'] });
    for (const element of root.querySelectorAll('*')) {
      found.push(element);
      if (element.shadowRoot) elements(element.shadowRoot, found);
    }
    return found;
  };
  const ask = <Answer>(question: string): Answer | undefined => {
    let answer: Answer | undefined;
    const listen = (event: Event): void => {
      answer = JSON.parse((event as CustomEvent).detail);
    };
    window.addEventListener('freshet:answer', listen);
    window.dispatchEvent(new Event(`freshet:ask-${question}`));
    window.removeEventListener('freshet:answer', listen);
    return answer;
  };
  const timers = (): TimerReport => {
    const report = ask<TimerReport>('timers');
    // A page that broke the tracker is settled by its requests and its text alone.
    return Array.isArray(report?.pending) && Array.isArray(report.writers)
      ? report
      : { pending: [], tasks: 0, writers: [] };
  };
  const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
  const isHidden = (): boolean => ask('hidden') === true;
  // The observers and renders that a frame triggers run in the tasks after it.
  const frame = (): Promise<void> =>
    isHidden() ? pause(20) : Promise.race([new Promise(requestAnimationFrame), pause(1000)]).then(() => pause(4));

  world.freshet = {
    elements,
    ask,
    timers,
    pause,
    frame,
    click(target: Element): void {
      const init = {
        bubbles: true,
        cancelable: true,
        composed: true,
        view: window,
        isPrimary: true,
        pointerType: 'mouse',
      };
      for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
        target.dispatchEvent(new PointerEvent(type, init));
    },
    scroll(box: Element, top: number): void {
      const before = box.scrollTop;
      box.scrollTo({ top, behavior: 'instant' });
      if (!isHidden() || box.scrollTop === before) return;
      const bubbles = box === document.scrollingElement;
      for (const type of ['scroll', 'scrollend'])
        (bubbles ? document : box).dispatchEvent(new Event(type, { bubbles }));
    },
    notes: {},
    parentOf: (element) => element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host ?? null,
    newLinks(): Link[] {
      observer ??= new MutationObserver(() => {
        isChanged = true;
      });
      const anchors = elements().filter((element) => element instanceof HTMLAnchorElement);
      return anchors
        .filter(({ href }) => href !== '' && !seen.has(href) && seen.add(href))
        .map(({ href, textContent }) => ({ url: href, text: textContent.replace(/\s+/g, ' ').trim().slice(0, 200) }));
    },
    forgetLinks: () => seen.clear(),
    hasChanged(): boolean {
      const was = isChanged;
      isChanged = false;
      return was;
    },
    async react(since: number, patience: number): Promise<void> {
      await frame();
      if (patience === 0) return;
      await frame();
      const fresh = timers().pending.filter(({ age, dueIn }) => age <= performance.now() - since && dueIn <= patience);
      if (fresh.length > 0) await pause(Math.max(...fresh.map(({ dueIn }) => dueIn))).then(frame);
    },
  };
  return world.freshet;
}

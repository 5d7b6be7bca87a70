import type { Link } from '../../model/snapshot.js';
import type { PendingTimer, TimerReport } from './track-timers.js';

/** What the functions that explore a page share. It lasts as long as the document. */
export interface Toolkit {
  /** In document order, open shadow roots included. */
  elements(): Element[];
  parentOf(element: Element): Element | null;
  /** The answer of a tracker in the page's own world. */
  ask(question: string): string;
  /** Also sends the events that only a frame would, where there are none. */
  scroll(box: Element, top: number): void;
  /** The links that were not there at the last call. */
  newLinks(): Link[];
  forgetLinks(): void;
  /** Whether nodes or text have changed since the last call. */
  hasChanged(): boolean;
  /** Waits a frame, and then for the timers that have just been set, if they are due within `patience`. */
  react(patience: number): Promise<void>;
  /** For the state of one explorer. */
  readonly notes: Record<string, unknown>;
}

/** Runs in the isolated world, and may use nothing from outside this function. */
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
  const ask = (question: string): string => {
    let answer = '';
    const listen = (event: Event): void => {
      answer = String((event as CustomEvent).detail);
    };
    window.addEventListener('freshet:answer', listen);
    window.dispatchEvent(new Event(question));
    window.removeEventListener('freshet:answer', listen);
    return answer;
  };
  const timers = (): readonly PendingTimer[] => (JSON.parse(ask('freshet:ask') || '{}') as TimerReport).pending ?? [];
  const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
  const isHidden = (): boolean => ask('freshet:ask-hidden') === 'true';
  // Observers and renders that a frame sets off run in the tasks after it.
  const frame = (): Promise<void> =>
    isHidden() ? pause(20) : Promise.race([new Promise(requestAnimationFrame), pause(1000)]).then(() => pause(4));

  world.freshet = {
    elements,
    ask,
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
    async react(patience: number): Promise<void> {
      const start = performance.now();
      await frame();
      if (patience === 0) return;
      await frame();
      const fresh = timers().filter(({ age, dueIn }) => age <= performance.now() - start && dueIn <= patience);
      if (fresh.length > 0) await pause(Math.max(...fresh.map(({ dueIn }) => dueIn))).then(frame);
    },
  };
  return world.freshet;
}

import type { Link } from '../../model/snapshot.js';
import type { Toolkit } from './toolkit.js';

// These run in the isolated world, and may use nothing from outside themselves.

interface Scrolling {
  readonly boxes: { readonly element: Element; readonly start: number }[];
  /** Steps in a row that changed nothing. */
  calmSteps: number;
  /** Blank screens that waiting did not fill. */
  blanks: number;
}

export interface Scrolled {
  readonly steps: number;
  readonly isAtEnd: boolean;
  readonly links: readonly Link[];
  readonly characters: number;
  readonly url: string;
}

/** Null if nothing can scroll, or nothing listens. Else a text that is the same for pages that would take it alike, and starts with "list" for a list of links. */
export function findScrolling({ ask, elements, notes }: Toolkit): string | null {
  const listeners = ask('freshet:ask-scrolling');
  if (listeners === '' && !document.querySelector('[onscroll]')) return null;
  const all = elements();
  // A script may move a box that the user cannot, and a dialog may have locked the page.
  const scrolls = (box: Element): boolean => {
    const { overflowY } = getComputedStyle(box);
    return (
      /auto|scroll/.test(overflowY) ||
      (overflowY === 'hidden' && box.clientHeight >= 200 && box.scrollHeight > 1.3 * box.clientHeight)
    );
  };
  const boxes = all.filter(
    (element) =>
      element.clientHeight >= 50 &&
      element.scrollHeight > element.clientHeight + 10 &&
      (element === document.scrollingElement || scrolls(element)) &&
      !/^(pre|code|textarea|select)$/.test(element.localName),
  );
  if (boxes.length === 0) return null;
  // Or the view would follow a footer down, past the rows that are added.
  for (const box of boxes) (box as HTMLElement).style?.setProperty('overflow-anchor', 'none');
  notes.scrolling = {
    boxes: boxes.slice(0, 10).map((element) => ({ element, start: element.scrollTop })),
    calmSteps: 0,
    blanks: 0,
  } satisfies Scrolling;
  const hasList = all.some(
    (list) =>
      list.childElementCount >= 10 &&
      !list.closest('nav, aside, header, footer') &&
      [...list.children].filter((row) => row.matches('a[href], :has(a[href])')).length > 0.8 * list.childElementCount,
  );
  return `${hasList ? 'list' : 'text'} ${listeners} ${boxes.map((box) => `${box.localName}.${box.classList[0]}`)}`;
}

/** Scrolls a screen at a time, until the page changes, the end comes, or the steps are used up. */
export async function scrollOn(
  { notes, react, scroll, hasChanged, newLinks }: Toolkit,
  mostSteps: number,
  screens = 0.9,
): Promise<Scrolled> {
  const scrolling = (notes.scrolling as Scrolling | undefined) ?? { boxes: [], calmSteps: 0, blanks: 0 };
  const isAtEnd = (box: Element): boolean => box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
  const unfinished = (): Element[] => scrolling.boxes.map(({ element }) => element).filter((box) => !isAtEnd(box));
  const endsBlank = (box: Element): boolean => {
    const { bottom } = box.getBoundingClientRect();
    return ![...box.querySelectorAll('*')].some((inner) => {
      const drawn = inner.childElementCount === 0 && inner.textContent ? inner.getBoundingClientRect() : undefined;
      return drawn && drawn.bottom > bottom - box.clientHeight / 3;
    });
  };
  /** A virtual list may draw its rows late, or pass over a scroll event that comes too soon after the last. */
  const awaitRows = async (box: Element): Promise<void> => {
    for (let tries = 0; scrolling.blanks < 2 && endsBlank(box); tries++) {
      if (tries === 3) return void scrolling.blanks++;
      await new Promise((resolve) => setTimeout(resolve, 80 * 2 ** tries));
      if (endsBlank(box)) box.dispatchEvent(new Event('scroll'));
      await react(500);
    }
  };
  let steps = 0;
  // An observer must see its target out of view, or it would not tell of its coming back.
  if (mostSteps > 0) await react(0);
  for (let boxes = unfinished(); boxes.length > 0 && steps < mostSteps; boxes = unfinished()) {
    const before = boxes.map(({ scrollTop }) => scrollTop);
    for (const box of boxes) scroll(box, box.scrollTop + screens * box.clientHeight);
    if (boxes.every(({ scrollTop }, index) => scrollTop === before[index])) break;
    steps++;
    await react(boxes.some(isAtEnd) ? 1000 : scrolling.calmSteps < 3 ? 300 : 0);
    for (const box of boxes) if (box !== document.scrollingElement) await awaitRows(box);
    scrolling.calmSteps = hasChanged() ? 0 : scrolling.calmSteps + 1;
    if (scrolling.calmSteps === 0 || boxes.some(isAtEnd)) break;
  }
  return {
    steps,
    isAtEnd: scrolling.boxes.some(({ element }) => isAtEnd(element)),
    links: newLinks(),
    // biome-ignore lint/performance/useDomNodeTextContent: what is hidden, and the text of scripts, are no growth.
    characters: document.body.innerText.length,
    url: location.href,
  };
}

export async function scrollBack({ notes, react, scroll }: Toolkit): Promise<true> {
  for (const { element, start } of (notes.scrolling as Scrolling | undefined)?.boxes ?? []) scroll(element, start);
  if (notes.scrolling) await react(500);
  return true;
}

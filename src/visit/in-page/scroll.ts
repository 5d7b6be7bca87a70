import type { Link } from '../../model/snapshot.js';
import type { Toolkit } from './toolkit.js';

// These run in the isolated world, and may use nothing from outside themselves.

interface Scrolling {
  readonly boxes: { readonly element: Element; readonly start: number }[];
  /** Steps in a row that changed nothing. */
  calmSteps: number;
}

export interface Scrolled {
  readonly steps: number;
  readonly isAtEnd: boolean;
  readonly links: readonly Link[];
  readonly characters: number;
  readonly url: string;
}

/** Null if nothing can scroll, or nothing listens. Else a text that is the same for pages that would take it alike. */
export function findScrolling({ ask, elements, notes }: Toolkit): string | null {
  const listeners = ask('freshet:ask-scrolling');
  if (listeners === '' && !document.querySelector('[onscroll]')) return null;
  const all = elements();
  const boxes = all.filter(
    (element) =>
      element.clientHeight >= 50 &&
      element.scrollHeight > element.clientHeight + 10 &&
      (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY)) &&
      !/^(pre|code|textarea|select)$/.test(element.localName),
  );
  if (boxes.length === 0) return null;
  notes.scrolling = {
    boxes: boxes.slice(0, 10).map((element) => ({ element, start: element.scrollTop })),
    calmSteps: 0,
  } satisfies Scrolling;
  const hasList = all.some(
    (list) =>
      list.childElementCount >= 5 &&
      !list.closest('nav, aside, header, footer') &&
      [...list.children].filter((row) => row.matches('a[href], :has(a[href])')).length > 0.8 * list.childElementCount,
  );
  return `${listeners} ${hasList} ${boxes.map((box) => `${box.localName}.${box.classList[0]}`)}`;
}

/** Scrolls a screen at a time, until the page changes, the end comes, or the steps are used up. */
export async function scrollOn({ notes, react, hasChanged, newLinks }: Toolkit, mostSteps: number): Promise<Scrolled> {
  const scrolling = notes.scrolling as Scrolling;
  const isAtEnd = (box: Element): boolean => box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
  const unfinished = (): Element[] => scrolling.boxes.map(({ element }) => element).filter((box) => !isAtEnd(box));
  let steps = 0;
  // An observer must see its target out of view, or it would not tell of its coming back.
  if (mostSteps > 0) await react(0);
  for (let boxes = unfinished(); boxes.length > 0 && steps < mostSteps; boxes = unfinished()) {
    const before = boxes.map(({ scrollTop }) => scrollTop);
    for (const box of boxes) box.scrollBy({ top: 0.9 * box.clientHeight, behavior: 'instant' });
    if (boxes.every(({ scrollTop }, index) => scrollTop === before[index])) break;
    steps++;
    await react(boxes.some(isAtEnd) ? 1000 : scrolling.calmSteps < 3 ? 300 : 0);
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

export async function scrollBack({ notes, react }: Toolkit): Promise<true> {
  for (const { element, start } of (notes.scrolling as Scrolling).boxes)
    element.scrollTo({ top: start, behavior: 'instant' });
  await react(500);
  return true;
}

import type { Link } from '../../model/snapshot.js';
import type { Toolkit } from './toolkit.js';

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

/**
 * Finds the boxes that can scroll. Returns null if there are none, or if nothing listens for scrolling. Otherwise returns
 * a key that is the same for pages with the same listeners and boxes. It starts with "list" if the page has a list of links.
 */
export function findScrolling({ ask, elements, notes }: Toolkit): string | null {
  const listeners = ask<string>('scrolling') ?? '';
  if (listeners === '' && !document.querySelector('[onscroll]')) return null;
  const all = elements();
  // `overflow: hidden` counts too: a script may scroll such a box, and a dialog may have locked the page.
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
  // With scroll anchoring, the view would follow a footer down and skip the rows that are added above it.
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

/** A virtual list may render its rows late, or ignore a scroll event that comes too soon after the last. */
export async function awaitRows({ notes, react, pause }: Toolkit, boxes: readonly Element[]): Promise<void> {
  const scrolling = notes.scrolling as Scrolling;
  const endsBlank = (box: Element): boolean => {
    const { bottom } = box.getBoundingClientRect();
    return ![...box.querySelectorAll('*')].some((inner) => {
      const rect = inner.childElementCount === 0 && inner.textContent ? inner.getBoundingClientRect() : undefined;
      return rect && rect.bottom > bottom - box.clientHeight / 3;
    });
  };
  const awaitBox = async (box: Element): Promise<void> => {
    for (let tries = 0; scrolling.blanks < 2 && endsBlank(box); tries++) {
      if (tries === 3) return void scrolling.blanks++;
      await pause(80 * 2 ** tries);
      const since = performance.now();
      if (endsBlank(box)) box.dispatchEvent(new Event('scroll'));
      await react(since, 500);
    }
  };
  for (const box of boxes) if (box !== document.scrollingElement) await awaitBox(box);
}

/** Scrolls a screen at a time, until the page changes, the end comes, or the steps are used up. */
export async function scrollOn(
  tools: Toolkit,
  rows: typeof awaitRows,
  mostSteps: number,
  screens = 0.9,
): Promise<Scrolled> {
  const { notes, frame, react, scroll, hasChanged, newLinks } = tools;
  const scrolling = (notes.scrolling as Scrolling | undefined) ?? { boxes: [], calmSteps: 0, blanks: 0 };
  const isAtEnd = (box: Element): boolean => box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
  const unfinished = (): Element[] => scrolling.boxes.map(({ element }) => element).filter((box) => !isAtEnd(box));
  let steps = 0;
  // An observer must first see its target out of view, or it would not fire when the target comes back.
  if (mostSteps > 0) await frame();
  for (let boxes = unfinished(); boxes.length > 0 && steps < mostSteps; boxes = unfinished()) {
    const [since, before] = [performance.now(), boxes.map(({ scrollTop }) => scrollTop)];
    for (const box of boxes) scroll(box, box.scrollTop + screens * box.clientHeight);
    if (boxes.every(({ scrollTop }, index) => scrollTop === before[index])) break;
    steps++;
    await react(since, boxes.some(isAtEnd) ? 1000 : scrolling.calmSteps < 3 ? 300 : 0);
    await rows(tools, boxes);
    scrolling.calmSteps = hasChanged() ? 0 : scrolling.calmSteps + 1;
    if (scrolling.calmSteps === 0 || boxes.some(isAtEnd)) break;
  }
  return {
    steps,
    isAtEnd: scrolling.boxes.some(({ element }) => isAtEnd(element)),
    links: newLinks(),
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text and scripts must not count as growth.
    characters: document.body.innerText.length,
    url: location.href,
  };
}

export async function scrollBack(tools: Toolkit, rows: typeof awaitRows): Promise<void> {
  const { notes, react, scroll } = tools;
  const scrolling = notes.scrolling as Scrolling | undefined;
  if (!scrolling) return;
  const since = performance.now();
  for (const { element, start } of scrolling.boxes) scroll(element, start);
  await react(since, 500);
  await rows(
    tools,
    scrolling.boxes.map(({ element }) => element),
  );
}

/**
 * Shows what a saved page hides only until its scripts have run: its main landmark, the box with most of its
 * paragraphs, and the parts that React streams. Runs in the page, and may use nothing from outside this function.
 */
export function revealAwaited(): void {
  const awaited = new Set<Element>(document.querySelectorAll('body, main, div[hidden][id^="S:"]'));
  const paragraphs = [...document.querySelectorAll('p')];
  const lengthIn = new Map<Element, number>();
  let total = 0;
  for (const paragraph of paragraphs) {
    const length = paragraph.textContent?.length ?? 0;
    total += length;
    for (let outer = paragraph.parentElement; outer; outer = outer.parentElement)
      lengthIn.set(outer, (lengthIn.get(outer) ?? 0) + length);
  }
  const seen = paragraphs.filter((paragraph) => paragraph.checkVisibility({ visibilityProperty: true }));
  const seenLength = seen.reduce((sum, { textContent }) => sum + (textContent?.length ?? 0), 0);
  // Beside a text that shows, a hidden one is meant to stay so.
  if (total > 1000 && seenLength < total / 4)
    for (const [outer, length] of lengthIn) if (length > total / 2) awaited.add(outer);
  // Of several main landmarks, all but one are views that are put away.
  const mains = document.querySelectorAll('main');
  if (mains.length > 1) for (const main of mains) awaited.delete(main);
  const hidden = [...awaited].map((element) => ({ element: element as HTMLElement, ...shownAs(element) }));
  for (const { element, display, visibility } of hidden) {
    if (display === 'none') element.style.setProperty('display', 'block', 'important');
    if (visibility !== 'visible') element.style.setProperty('visibility', 'visible', 'important');
  }

  function shownAs(element: Element): { display: string; visibility: string } {
    const { display, visibility } = getComputedStyle(element);
    return { display, visibility };
  }
}

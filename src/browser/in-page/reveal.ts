/**
 * Shows what a saved page hides only until its scripts have run: its main landmark, the box with most of its
 * paragraphs, and the parts that React streams.
 */
export function revealContent(): void {
  const boxes = new Set(document.querySelectorAll<HTMLElement>('body, main, div[hidden][id^="S:"]'));
  const paragraphs = [...document.querySelectorAll('p')];
  const lengthIn = new Map<HTMLElement, number>();
  let total = 0;
  for (const paragraph of paragraphs) {
    const length = paragraph.textContent?.length ?? 0;
    total += length;
    for (let outer = paragraph.parentElement; outer; outer = outer.parentElement)
      lengthIn.set(outer, (lengthIn.get(outer) ?? 0) + length);
  }
  const seen = paragraphs.filter((paragraph) => paragraph.checkVisibility({ visibilityProperty: true }));
  const seenLength = seen.reduce((sum, { textContent }) => sum + (textContent?.length ?? 0), 0);
  // If a fair part of the text is visible, the rest is hidden on purpose.
  if (total > 1000 && seenLength < total / 4)
    for (const [outer, length] of lengthIn) if (length > total / 2) boxes.add(outer);
  // If there are several main landmarks, the hidden ones are inactive views.
  const mains = document.querySelectorAll('main');
  if (mains.length > 1) for (const main of mains) boxes.delete(main);
  // All styles are read before any is changed, since visibility is inherited.
  const styles = [...boxes].map(
    (box) => [box, getComputedStyle(box).display, getComputedStyle(box).visibility] as const,
  );
  for (const [{ style }, display, visibility] of styles) {
    if (display === 'none') style.setProperty('display', 'block', 'important');
    if (visibility !== 'visible') style.setProperty('visibility', 'visible', 'important');
  }
}

import { type Content, headlineOf, textOf } from '../model/block.js';
import { tokensOf } from '../model/text.js';

/** The share of words that must be the same. A redirect is the site's own word that the page has moved, so it needs less. */
const LEAST_LIKENESS = { redirected: 0.5, otherwise: 0.8 };

/** Whether a page that came is one that went, and if so, whether its text was edited on the way. */
export function asMove(gone: Content, come: Content, isRedirected: boolean): { isEdited: boolean } | undefined {
  // Two products or vacancies may differ in nothing but their names.
  if (!isRedirected && (gone.title !== come.title || headlineOf(gone.blocks) !== headlineOf(come.blocks)))
    return undefined;
  const [before, after] = [textOf(gone.blocks), textOf(come.blocks)];
  if (before === after) return before === '' ? undefined : { isEdited: false };
  return likenessOf(before, after) >= LEAST_LIKENESS[isRedirected ? 'redirected' : 'otherwise']
    ? { isEdited: true }
    : undefined;
}

/** Dice's coefficient of the two bags of words. */
function likenessOf(one: string, other: string): number {
  const [first, second] = [tokensOf(one), tokensOf(other)];
  const unused = new Map<string, number>();
  for (const word of first) unused.set(word, (unused.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of second) {
    const count = unused.get(word) ?? 0;
    if (count > 0) shared++;
    unused.set(word, count - 1);
  }
  return (2 * shared) / (first.length + second.length);
}

import { type Content, headlineOf, textOf } from '../model/block.js';
import { tokensOf } from '../model/text.js';

/** The share of words that must be the same. A redirect is the site's own word that the page has moved, so it needs less. */
const LEAST_LIKENESS = { redirected: 0.5, otherwise: 0.8 };
const MISSING = /\b404\b|not (be )?found|n['’o]t (find|exist)|no (such|page)|nicht gefunden|introuvable|不存在|找不到/i;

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

/** Whether a page says what an app says of a missing one. Such a notice may quote the URL, or suggest other pages. */
export function isSameNotice(notice: Content, page: Content): boolean {
  const [one, other] = [textOf(notice.blocks), textOf(page.blocks)];
  if (one === other) return true;
  const saysMissing = MISSING.test(`${page.title}\n${other.slice(0, 200)}`);
  const isHeadedAlike = notice.title === page.title && headlineOf(notice.blocks) === headlineOf(page.blocks);
  if (saysMissing) return isHeadedAlike || likenessOf(one, other) >= LEAST_LIKENESS.redirected;
  return isHeadedAlike && likenessOf(one, other) >= LEAST_LIKENESS.otherwise;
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

import { largeLines } from './headings.js';
import { ancestry, keptText, type Outline, type Part, sizeOf } from './outline.js';
import { namesOf } from './vocabulary.js';

const LONGEST_HEADLINE = 400;
const LONGEST_BYLINE = 200;
const MOST_CANDIDATES = 300;
const APART = new Set(['nav', 'aside', 'footer', 'dialog']);

const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/** The heading that names the page. Sites put their own name in an `<h1>` too, and some pages have none. */
export function findHeadline(outline: Outline, title: string, main: Part | undefined): Part | undefined {
  const large = largeLines(outline);
  const largest = [...large.values()].reduce((a, b) => Math.max(a, b), 0);
  const whole = bare(title);
  const pieces = title.split(/\s[-–—·:»•]+\s|[|｜_]|(?<=\p{sc=Han})[-—]/u).map(bare);
  const longest = Math.max(...pieces.map(sizeOf));
  /** How well a part matches the title. A title's last piece is more often the site's name. */
  const mention = (part: Part): number => {
    const text = part.size <= title.length * 3 && part.size > 5 ? bare(keptText(part)) : '';
    if (text === '' || text === pieces[0]) return Number(text !== '');
    if (!whole.includes(text) || sizeOf(text) < 0.7 * longest) return 0;
    return text === pieces.at(-1) ? 0.3 : 1;
  };
  const isLine = ({ element, opening, size }: Part): boolean =>
    !element.inline &&
    opening?.holder.size === size &&
    (opening.holder.element === element || opening.holder.parent?.element === element);
  const opensMain = ({ first, before, size }: Part): boolean =>
    main !== undefined && first < main.first && main.before - before - size < LONGEST_BYLINE;
  const start = title.trim().slice(0, 4);
  const candidates = outline.parts.filter(
    (part) =>
      part.size > 0 &&
      part.size <= LONGEST_HEADLINE &&
      ((part.heading ?? 6) <= 3 ||
        large.has(part) ||
        (start !== '' && isLine(part) && part.opening?.text.startsWith(start) && !part.parent?.heading)),
  );

  let [best, bestScore]: [Part | undefined, number] = [undefined, 0];
  for (const part of candidates.filter(({ heading }, index) => heading === 1 || index < MOST_CANDIDATES)) {
    const around = ancestry(part);
    const isTop = part.heading === 1 || large.get(part) === largest;
    const named = mention(part);
    const score =
      (part.heading === 1 ? 3 : isTop ? 1.5 : 0) +
      named * (part.heading ? 3.5 : 1.5) +
      (isTop || named > 0 ? Number(part.inMain || part.inArticle || (named === 1 && opensMain(part))) : 0) -
      (around.some(({ tag, element }) => APART.has(tag) || element.attrs?.role === 'dialog') ? 4 : 0) -
      (isSiteName(part, around, outline) ? 5 : 0) -
      (part.linked > 0 && !part.heading ? 1.5 : 0);
    if (score > bestScore) [best, bestScore] = [part, score];
  }
  return best;
}

function isSiteName(part: Part, around: readonly Part[], outline: Outline): boolean {
  const near = [...around.slice(0, 3), ...outline.within(part).slice(0, 5)];
  const isBanner = ({ tag, inMain, inArticle, links }: Part): boolean =>
    tag === 'header' && !inMain && !inArticle && links > 3;
  return (
    near.some(({ element }) => /^https?:\/\/[^/]+\/$|^file:\/\/\/$/.test(element.attrs?.href ?? '')) ||
    near.some(
      ({ element, size }) =>
        size < 2 * part.size && namesOf(element, true).some((name) => name === 'logo' || name === 'brand'),
    ) ||
    (around.some(isBanner) && part.size < 20)
  );
}

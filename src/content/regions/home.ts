import { STOCK } from '../phrases.js';
import { around } from './core.js';
import { type Kept, keptCounts } from './kept.js';
import { isLinkBox, isSideColumn, LONGEST_LABEL } from './link-boxes.js';
import { holdsOneLine, keptText, lineage, type Outline, type Part } from './outline.js';
import { isAppendix, isCallout, isOffer, LONG_TEXT, navigation, type Scene } from './scene.js';
import { SUGGESTIONS_LABEL } from './stock-phrases.js';

/** The innermost box that holds the headline and something to say under it. */
interface Home {
  readonly part: Part;
  /** A single paragraph may only introduce a list that follows. */
  readonly holds: 'line' | 'text' | 'list';
}

const LONGEST_BOX = 2 * LONG_TEXT;

/**
 * A short page has too little text to be found by its weight. Where all else on it is boxes of links or teasers,
 * the box with the headline is the page, and those are dropped.
 */
export function dropAroundHome({ outline, headline }: Scene): void {
  const kept = keptCounts(outline);
  const home = headline && homeOf(headline, outline, kept);
  if (!home) return;
  const others = [...around(home.part)].filter(([part]) => kept(part).size > 0);
  const isBox = (part: Part): boolean =>
    kept(part).size < LONGEST_BOX && ((isLinkBox(part, kept) && part.headings < 3) || isTeasers(part));
  const rest = others.reduce((sum, [part]) => sum + (isBox(part) ? 0 : kept(part).size), 0);
  if (others.length > 6 || rest > Math.max(kept(home.part).size / 2, 100)) return;

  for (const [part, branch] of others) {
    if (!isBox(part) || isCallout(part) || isAppendix(part)) continue;
    const opening = part.opening?.holder;
    const label = opening && !opening.inLink && opening.size <= LONGEST_LABEL ? keptText(opening) : undefined;
    const isPlainlyApart =
      isSideColumn(part, branch) || (label !== undefined && SUGGESTIONS_LABEL.test(label) && home.holds !== 'line');
    const isClosed = home.part.tag === 'article' || !part.inMain;
    const isOutweighed = home.holds !== 'list' || kept(part).size < 2 * kept(home.part).size;
    // A list with no label of its own goes on from the text, and so do the offers under a shop's banner.
    const goesOn =
      part.first > branch.first &&
      ((home.holds === 'line' && (home.part.tag !== 'article' || label === undefined)) ||
        (isOffer(part) && (label === undefined || kept(part).images > 3)));
    if (isPlainlyApart || (isClosed && isOutweighed && !goesOn)) part.verdict = navigation('links apart from the text');
  }
}

/** A label over a few items, each of which opens with a title that is a link. A forum's posts open with short names. */
function isTeasers(part: Part): boolean {
  const list = part.children.find((child) => child.links === part.links && child.links > 1) ?? part;
  const items = list.children.filter(({ links }) => links > 0);
  const isTeaser = ({ opening, size }: Part): boolean =>
    opening?.holder.inLink === true && opening.holder.size >= Math.max(12, size / 8);
  return items.length > 1 && items.length <= 8 && items.every(isTeaser) && !part.opening?.holder.inLink;
}

function homeOf(headline: Part, outline: Outline, kept: Kept): Home | undefined {
  let introduction: Home | undefined;
  for (const part of lineage(headline.parent).slice(0, 6)) {
    const { size, links, linked } = kept(part);
    if (size <= headline.size) continue;
    if (introduction)
      return size > kept(introduction.part).size && part.tag === 'article' ? { part, holds: 'text' } : introduction;
    const lines = outline
      .within(part)
      .filter((inner) => inner.first > headline.last && kept(inner).size > 0 && !inner.element.inline);
    const paragraphs = lines.filter((line) => line.links === 0 && holdsOneLine(line));
    if (STOCK.test(keptText(part, 2000))) return { part, holds: 'text' };
    if (links > 2 && linked > size / 2) return { part, holds: 'list' };
    const isText = paragraphs.length > 2 || (paragraphs.length > 1 && paragraphs.some(({ prose }) => prose > 0));
    if (isText || lines.some(({ tag }) => /^(pre|table|ol)$/.test(tag))) return { part, holds: 'text' };
    introduction = { part, holds: 'line' };
  }
  return introduction;
}

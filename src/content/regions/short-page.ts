import { STOCK } from '../phrases.js';
import { type Kept, keptCounts } from './kept.js';
import { isLinkBox, isSideColumn, LONGEST_LABEL } from './link-boxes.js';
import { around } from './main-text.js';
import { ancestry, holdsOneLine, keptText, type Outline, type Part } from './outline.js';
import { isAppendix, isCallout, isOffer, type Layout, navigation } from './signals.js';
import { SUGGESTIONS_LABEL } from './stock-phrases.js';
import { LONG_TEXT } from './thresholds.js';

/** The innermost box that holds the headline and some content under it. */
interface HeadlineBox {
  readonly part: Part;
  /** A single paragraph may only introduce a list that follows. */
  readonly holds: 'line' | 'text' | 'list';
}

const LONGEST_BOX = 2 * LONG_TEXT;

/**
 * A short page's content cannot be found by the amount of text. If everything outside the headline's box is links or
 * teasers, that box is taken as the content and the rest is dropped.
 */
export function dropAroundHeadlineBox({ outline, headline }: Layout): void {
  const kept = keptCounts(outline);
  const own = headline && headlineBoxOf(headline, outline, kept);
  if (!own) return;
  const others = [...around(own.part)].filter(([part]) => kept(part).size > 0);
  const isBox = (part: Part): boolean =>
    kept(part).size < LONGEST_BOX && ((isLinkBox(part, kept) && part.headings < 3) || isTeasers(part));
  const rest = others.reduce((sum, [part]) => sum + (isBox(part) ? 0 : kept(part).size), 0);
  if (others.length > 6 || rest > Math.max(kept(own.part).size / 2, 100)) return;

  for (const [part, branch] of others) {
    if (!isBox(part) || isCallout(part) || isAppendix(part)) continue;
    const opening = part.opening?.holder;
    const label = opening && !opening.inLink && opening.size <= LONGEST_LABEL ? keptText(opening) : undefined;
    const isPlainlyApart =
      isSideColumn(part, branch) || (label !== undefined && SUGGESTIONS_LABEL.test(label) && own.holds !== 'line');
    const isClosed = own.part.tag === 'article' || !part.inMain;
    const isOutweighed = own.holds !== 'list' || kept(part).size < 2 * kept(own.part).size;
    // A list without a label continues the text, and so do the offers under a shop's banner.
    const goesOn =
      part.first > branch.first &&
      ((own.holds === 'line' && (own.part.tag !== 'article' || label === undefined)) ||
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

function headlineBoxOf(headline: Part, outline: Outline, kept: Kept): HeadlineBox | undefined {
  let introduction: HeadlineBox | undefined;
  for (const part of ancestry(headline.parent).slice(0, 6)) {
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

import { type Kept, keptCounts } from './kept.js';
import { around, type MainText } from './main-text.js';
import { holds, linkDensity, type Part, type Verdict } from './outline.js';
import { boilerplate, isAppendix, isCallout, isOffer, type Layout, navigation } from './signals.js';
import { HALF_LINKS, LONG_TEXT, LONGEST_MENU_ENTRY, MOSTLY_LINKS, PARTLY_LINKS } from './thresholds.js';

export const LONGEST_LABEL = 40;
const SOME_LINKS = 0.25;

/** Drops the boxes of links beside or after the main text, unless the links are the page's content. */
export function dropLinkBoxes({ outline, headline }: Layout, mainText: MainText): void {
  const kept = keptCounts(outline);
  // Beside a long text, many prices with a link each are those of other pages.
  const isOwnOffer = (part: Part): boolean =>
    isOffer(part) &&
    (mainText.prose < LONG_TEXT ||
      kept(part).links < 3 ||
      holds(mainText.container, part) ||
      part.inMain ||
      kept(part).size > mainText.prose / 2);
  const drop = (part: Part, verdict: Verdict | undefined): void => {
    if (verdict && !holds(part, headline) && !isCallout(part) && !isOwnOffer(part) && !isAppendix(part))
      part.verdict = verdict;
  };
  for (const [part, branch] of around(mainText.holder)) {
    const isBefore = part.first < branch.first;
    drop(part, besideText(part, branch, mainText, kept) ?? (isBefore ? undefined : afterText(part, mainText, kept)));
    const { links, linked } = kept(part);
    const isMenu = links > 1 && linkShare(part, kept) >= HALF_LINKS && linked < links * LONGEST_MENU_ENTRY;
    if (isBefore && !headline && isMenu && mainText.prose > 0) drop(part, navigation('links before the text'));
  }
  for (const part of trailingBoxes(mainText, kept)) drop(part, navigation('a box of links after the text'));
}

export function isLinkBox(part: Part, kept: Kept): boolean {
  return kept(part).links > 1 && linkShare(part, kept) >= MOSTLY_LINKS;
}

/** The share of links in a box, less the label that it opens with. */
function linkShare(part: Part, kept: Kept): number {
  const { size, linked } = kept(part);
  const label = part.opening?.holder;
  const labelSize = label && label !== part && label.linked === 0 && label.size <= LONGEST_LABEL ? label.size : 0;
  return linked === 0 ? 0 : linked / Math.max(size - labelSize, linked);
}

export function isSideColumn({ element: { box }, inPanel }: Part, { element: { box: other } }: Part): boolean {
  // A closed panel has no layout, and opening it must not change a verdict.
  if (!box || !other || inPanel) return false;
  const isApart = box[0] >= other[0] + other[2] - 1 || box[0] + box[2] <= other[0] + 1;
  return isApart && box[2] < 0.7 * other[2] && box[1] < other[1] + other[3];
}

function besideText(part: Part, branch: Part, mainText: MainText, kept: Kept): Verdict | undefined {
  const { size, links, prose } = kept(part);
  if (links === 0 || !isSideColumn(part, branch) || size > 4 * kept(branch).size) return undefined;
  if (links > 1 && linkShare(part, kept) >= PARTLY_LINKS) return navigation('links in a side column');
  const isMinor = links > 1 ? prose < mainText.prose : mainText.prose >= LONG_TEXT && size < mainText.prose / 2;
  return isMinor && !holds(mainText.container, part) ? boilerplate('a side column') : undefined;
}

function afterText(part: Part, { container, isSeveralParagraphs, prose }: MainText, kept: Kept): Verdict | undefined {
  const counts = kept(part);
  // Under a short introduction, a list of cards is what the page is for.
  if (counts.links < 2 || (prose < 2 * LONG_TEXT && part.headings > 3 && counts.size > prose / 2)) return undefined;
  // So is a list of long titles that outweighs the text, as on a front page.
  if (part.headings > 3 && counts.size > prose && counts.linked > 2 * LONGEST_MENU_ENTRY * counts.links)
    return undefined;
  const isApart = !holds(container, part) && !part.inMain;
  const isOutweighed =
    linkShare(part, kept) >= HALF_LINKS
      ? prose > counts.size * (isApart ? 1 : 2) || (isApart && isSeveralParagraphs)
      : isApart && linkDensity(counts) >= SOME_LINKS && prose > counts.size;
  return isOutweighed ? navigation('links after the text') : undefined;
}

/** Boxes of links under a label of their own, between the last paragraph and the end of the text's container. */
function trailingBoxes({ holder, prose }: MainText, kept: Kept): Part[] {
  const children = holder.children.filter((child) => kept(child).size > 0);
  const text = children.slice(
    0,
    children.findLastIndex((child) => kept(child).prose > 0 && !isLinkBox(child, kept)) + 1,
  );
  // If the text itself is made of boxes with headings, a further such box is just another section.
  const levels = new Set(text.filter(({ tag }) => tag === 'div').map(({ opening }) => opening?.holder.heading));
  const isSection = ({ opening }: Part): boolean =>
    opening?.holder.heading !== undefined && levels.has(opening.holder.heading);
  // In the body itself, a box needs no label to stand apart.
  const standsApart = ({ opening }: Part): boolean => !opening?.holder.inLink || holder.tag === 'body';
  // An index sorts its links under years or letters.
  const isIndex = ({ opening }: Part): boolean => /^(\d{4}|\p{L})$|\b20\d\d$/u.test(opening?.text ?? '');
  const boxes = children
    .slice(text.length)
    .filter((part) => part.tag === 'div' && isLinkBox(part, kept) && !isIndex(part));
  const size = boxes.reduce((sum, part) => sum + kept(part).size, 0);
  return boxes.filter((part) => prose > Math.max(kept(part).size, size / 2) && standsApart(part) && !isSection(part));
}

import { type Counts, keptCounts } from './kept.js';
import { dropLinkBoxes } from './link-boxes.js';
import { around, findMainText, type MainText } from './main-text.js';
import { holds, linkDensity, type Part } from './outline.js';
import { dropAroundHeadlineBox } from './short-page.js';
import {
  boilerplate,
  isAppendix,
  isCallout,
  isOffer,
  isWarning,
  type Layout,
  navigation,
  statesOwnPrice,
} from './signals.js';
import { HALF_LINKS, LONG_TEXT, LONGEST_MENU_ENTRY, MOSTLY_LINKS, PARTLY_LINKS } from './thresholds.js';

const TALLEST_BAR = 130;
const NARROWEST_BAR = 900;

/** Drops the boilerplate that only its position reveals. */
export function judgeByPosition(layout: Layout): MainText {
  dropOutsideMain(layout);
  dropBeforeHeadline(layout);
  dropAroundHeadlineBox(layout);
  const mainText = findMainText(layout);
  dropLinkBoxes(layout, mainText);
  dropAtFoot(layout, mainText);
  dropRemnants(layout, mainText);
  return mainText;
}

function dropOutsideMain(layout: Layout): void {
  const { outline, main, headline } = layout;
  if (!main) return;
  const kept = keptCounts(outline);
  for (const [part] of around(main)) {
    // A main landmark may close before the text does.
    const { prose, size } = kept(part);
    const isText =
      prose > Math.max(LONG_TEXT, 2 * kept(main).size) ||
      (part.first > main.first && prose > Math.max(2 * LONG_TEXT, 0.8 * size));
    const followsHeadline =
      headline && !holds(main, headline) && part.first > headline.first && part.first < main.first;
    if (holds(part, headline) || isWarning(part) || statesOwnPrice(part, layout)) continue;
    if (!isText && !(followsHeadline && linkDensity(kept(part)) < HALF_LINKS))
      part.verdict = boilerplate('outside <main>');
  }
}

function dropBeforeHeadline({ outline, headline }: Layout): void {
  if (!headline) return;
  const kept = keptCounts(outline);
  for (const [part, branch] of around(headline)) {
    const counts = kept(part);
    if (part.first > branch.first || counts.links === 0 || counts.size === 0 || isCallout(part)) continue;
    // A listing may have its only heading below its cards.
    const holdsCards =
      counts.size > kept(branch).size && counts.images > 3 && counts.linked > counts.links * LONGEST_MENU_ENTRY;
    const isInside = part.inMain || part.inArticle;
    const isMenu = isInside
      ? counts.links > 1 && linkDensity(counts) >= MOSTLY_LINKS
      : linkDensity(counts) >= (counts.prose > 0 ? HALF_LINKS : PARTLY_LINKS / 2);
    if (holdsCards || (isInside && isOffer(part))) continue;
    if (isMenu) part.verdict = navigation('links before the headline');
    else if (!isInside && isTopBar(part, counts)) part.verdict = navigation('bar across the top');
  }
}

function isTopBar({ element: { box }, tag }: Part, { prose }: Counts): boolean {
  return box !== undefined && tag !== 'p' && prose === 0 && box[1] + box[3] <= TALLEST_BAR && box[2] >= NARROWEST_BAR;
}

/** On a page without a footer landmark, the last thing may be a row of short links. */
function dropAtFoot({ outline, headline, main }: Layout, { container }: MainText): void {
  if (main) return;
  const kept = keptCounts(outline);
  let level = outline.body.children.filter(({ size }) => size > 0);
  while (level.length === 1) level = (level[0] as Part).children.filter(({ size }) => size > 0);
  const [before, last] = level.slice(-2);
  if (!before || !last || last.verdict || last.tag !== 'div' || holds(last, headline) || holds(last, container)) return;
  const { links, linked, prose, size } = kept(last);
  const isRow = links > 1 && prose === 0 && linked >= PARTLY_LINKS * size && linked < links * LONGEST_MENU_ENTRY;
  const rest = kept(outline.body).size - size - (headline?.size ?? 0);
  const isOneMore =
    before.tag === last.tag &&
    before.element.attrs?.class === last.element.attrs?.class &&
    before.children[0]?.tag === last.children[0]?.tag;
  if (isRow && rest > size && !isOneMore && !last.inArticle && !isOffer(last) && !isAppendix(last))
    last.verdict = boilerplate('links at the foot of the page');
}

/** The few words that are left of a bar or a column, once its menus are gone. */
function dropRemnants({ outline, headline }: Layout, { container }: MainText): void {
  if (!headline) return;
  const kept = keptCounts(outline);
  for (const [part] of around(container)) {
    const { size } = kept(part);
    const isRemnant = size > 0 && size < LONG_TEXT / 2 && size < part.size / 2 && part.linked > part.size / 3;
    if (isRemnant && !isOffer(part) && !isCallout(part)) part.verdict = boilerplate('the rest of a box of links');
  }
}

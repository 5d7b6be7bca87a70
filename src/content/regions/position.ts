import { around, type Core, findCore } from './core.js';
import { dropAroundHome } from './home.js';
import { type Counts, keptCounts } from './kept.js';
import { dropLinkBoxes } from './link-boxes.js';
import { holds, linkDensity, type Part } from './outline.js';
import {
  furniture,
  HALF_LINKS,
  isAppendix,
  isCallout,
  isOffer,
  isWarning,
  LONG_TEXT,
  LONGEST_MENU_ENTRY,
  MOSTLY_LINKS,
  navigation,
  PARTLY_LINKS,
  type Scene,
  statesOwnPrice,
} from './scene.js';

const TALLEST_BAR = 130;
const NARROWEST_BAR = 900;

/** Drops what its place gives away, where no markup or name did. */
export function judgeByPosition(scene: Scene): Core {
  dropOutsideMain(scene);
  dropBeforeHeadline(scene);
  dropAroundHome(scene);
  const core = findCore(scene);
  dropLinkBoxes(scene, core);
  dropAtFoot(scene, core);
  dropRemnants(scene, core);
  return core;
}

function dropOutsideMain(scene: Scene): void {
  const { outline, main, headline } = scene;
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
    if (holds(part, headline) || isWarning(part) || statesOwnPrice(part, scene)) continue;
    if (!isText && !(followsHeadline && linkDensity(kept(part)) < HALF_LINKS))
      part.verdict = furniture('outside <main>');
  }
}

function dropBeforeHeadline({ outline, headline }: Scene): void {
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
function dropAtFoot({ outline, headline, main }: Scene, { container }: Core): void {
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
    last.verdict = furniture('links at the foot of the page');
}

/** The few words that are left of a bar or a column, once its menus are gone. */
function dropRemnants({ outline, headline }: Scene, { container }: Core): void {
  if (!headline) return;
  const kept = keptCounts(outline);
  for (const [part] of around(container)) {
    const { size } = kept(part);
    const isRemnant = size > 0 && size < LONG_TEXT / 2 && size < part.size / 2 && part.linked > part.size / 3;
    if (isRemnant && !isOffer(part) && !isCallout(part)) part.verdict = furniture('the rest of a box of links');
  }
}

import { ancestry, keptText, linkDensity, nextSibling, type Part, type Verdict } from '../outline.js';
import {
  boilerplate,
  type Evidence,
  isCallout,
  isOffer,
  isSiteHeader,
  type Layout,
  navigation,
  statesOwnPrice,
} from '../signals.js';
import { IMPRINT } from '../stock-phrases.js';
import { LONG_TEXT, LONGEST_MENU_ENTRY, MANY_LINKS, MOSTLY_LINKS, PARTLY_LINKS } from '../thresholds.js';

const ROLES: ReadonlyMap<string, Verdict['kind']> = new Map([
  ...['navigation', 'menu', 'menubar', 'search'].map((role) => [role, 'navigation'] as const),
  ...['banner', 'contentinfo', 'dialog', 'alertdialog', 'tooltip'].map((role) => [role, 'furniture'] as const),
]);
const LONGEST_OVERLAY = 600;

const isInSection = (part: Part): boolean =>
  part.inArticle || ancestry(part.parent).some(({ tag }) => tag === 'section' || tag === 'blockquote' || tag === 'li');

/** Some asides are content: documents put notes and abstracts there, and shops put prices. */
function belongsToText(part: Part, { outline }: Layout): boolean {
  if (isCallout(part)) return true;
  if (linkDensity(part) >= MOSTLY_LINKS) return false;
  const standsInText = part.inArticle
    ? part.parent?.children.slice(0, 50).some(({ tag, heading }) => tag === 'p' || heading) === true
    : part.links === 0 && nextSibling(part, outline)?.tag === 'p';
  return standsInText || (linkDensity(part) < PARTLY_LINKS / 2 && part.links < 4 && isOffer(part));
}

export const landmark: Evidence = (part, layout) => {
  const { headline } = layout;
  const { tag, element, inMain } = part;
  const role = element.attrs?.role ?? '';
  const kind = ROLES.get(role);
  if (kind && !(role === 'banner' && (inMain || part.inArticle)))
    return { kind, reason: `role ${role}`, isSure: /dialog|contentinfo/.test(role) && headline !== undefined };
  if (tag === 'nav' || tag === 'search') return navigation(`<${tag}>`);
  const isAfterHeadline = headline !== undefined && part.first > headline.first;
  const isBoilerplate =
    tag === 'dialog' ||
    (tag === 'header' && !isAfterHeadline && !isInSection(part) && (!inMain || linkDensity(part) >= PARTLY_LINKS)) ||
    (tag === 'header' && isSiteHeader(part, layout)) ||
    (tag === 'footer' && (linkDensity(part) >= PARTLY_LINKS || !isInSection(part))) ||
    ((tag === 'aside' || role === 'complementary') && !belongsToText(part, layout));
  if (!isBoilerplate || (tag === 'footer' && statesOwnPrice(part, layout))) return undefined;
  return {
    ...boilerplate(role === 'complementary' ? `role ${role}` : `<${tag}>`),
    isSure: (tag === 'footer' || tag === 'dialog') && headline !== undefined,
  };
};

/** A small fixed box is an overlay, unless it is inside the main landmark or states the page's price. */
export const overlay: Evidence = (part, layout) =>
  part.element.fixed && !part.inMain && part.size < LONGEST_OVERLAY && !statesOwnPrice(part, layout)
    ? boilerplate('floats over the page')
    : undefined;

/** A footer without the tag or the name: the page's last box, with many short links and the imprint. */
export const bareFooter: Evidence = (part, { outline: { body }, headline }) => {
  const { size, links, linked, prose, before, first } = part;
  if (links < MANY_LINKS || part.inMain || part.inArticle || first < (headline?.first ?? 0)) return undefined;
  const isLast = body.size - before - size < LONG_TEXT / 3 && size < body.size / 2;
  const isMenus = linked < links * LONGEST_MENU_ENTRY && linkDensity(part) >= PARTLY_LINKS && prose < LONG_TEXT;
  return isLast && isMenus && IMPRINT.test(keptText(part)) && !isOffer(part)
    ? boilerplate('links and the imprint at the foot of the page')
    : undefined;
};

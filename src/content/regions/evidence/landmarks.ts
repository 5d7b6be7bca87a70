import { lineage, linkDensity, nextSibling, type Part, type Verdict } from '../outline.js';
import {
  type Evidence,
  furniture,
  isCallout,
  isOffer,
  MOSTLY_LINKS,
  navigation,
  PARTLY_LINKS,
  type Scene,
  statesOwnPrice,
} from '../scene.js';

const ROLES: ReadonlyMap<string, Verdict['kind']> = new Map([
  ...['navigation', 'menu', 'menubar', 'search'].map((role) => [role, 'navigation'] as const),
  ...['banner', 'contentinfo', 'dialog', 'alertdialog', 'tooltip'].map((role) => [role, 'furniture'] as const),
]);
const LONGEST_OVERLAY = 600;

const isInSection = (part: Part): boolean =>
  part.inArticle || lineage(part.parent).some(({ tag }) => tag === 'section' || tag === 'blockquote' || tag === 'li');

/** Documents set notes and abstracts in an `<aside>`, and shops their price. */
function belongsToText(part: Part, { outline }: Scene): boolean {
  if (isCallout(part)) return true;
  if (linkDensity(part) >= MOSTLY_LINKS) return false;
  const standsInText = part.inArticle
    ? part.parent?.children.slice(0, 50).some(({ tag, heading }) => tag === 'p' || heading) === true
    : part.links === 0 && nextSibling(part, outline)?.tag === 'p';
  return standsInText || (linkDensity(part) < PARTLY_LINKS / 2 && part.links < 4 && isOffer(part));
}

export const landmark: Evidence = (part, scene) => {
  const { headline } = scene;
  const { tag, element, inMain } = part;
  const role = element.attrs?.role ?? '';
  const kind = ROLES.get(role);
  if (kind && !(role === 'banner' && (inMain || part.inArticle)))
    return { kind, reason: `role ${role}`, isSure: /dialog|contentinfo/.test(role) && headline !== undefined };
  if (tag === 'nav' || tag === 'search') return navigation(`<${tag}>`);
  const isAfterHeadline = headline !== undefined && part.first > headline.first;
  const isFurniture =
    tag === 'dialog' ||
    (tag === 'header' && !isAfterHeadline && !isInSection(part) && (!inMain || linkDensity(part) >= PARTLY_LINKS)) ||
    (tag === 'footer' && (linkDensity(part) >= PARTLY_LINKS || !isInSection(part))) ||
    ((tag === 'aside' || role === 'complementary') && !belongsToText(part, scene));
  if (!isFurniture || (tag === 'footer' && statesOwnPrice(part, scene))) return undefined;
  return {
    ...furniture(role === 'complementary' ? `role ${role}` : `<${tag}>`),
    isSure: (tag === 'footer' || tag === 'dialog') && headline !== undefined,
  };
};

/** Within a main landmark, what floats belongs to the page, as a bar with its price does. */
export const overlay: Evidence = (part, scene) =>
  part.element.fixed && !part.inMain && part.size < LONGEST_OVERLAY && !statesOwnPrice(part, scene)
    ? furniture('floats over the page')
    : undefined;

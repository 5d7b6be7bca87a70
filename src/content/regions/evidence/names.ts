import { PRICE } from '../../phrases.js';
import { ancestry, keptText, linkDensity, type Part } from '../outline.js';
import {
  boilerplate,
  type Evidence,
  isCallout,
  isOffer,
  isRunningText,
  isSiteHeader,
  type Layout,
  navigation,
} from '../signals.js';
import { MOSTLY_LINKS, PARTLY_LINKS } from '../thresholds.js';
import {
  AD_NAMES,
  CONSENT_NAMES,
  FURNITURE_NAMES,
  NAVIGATION_NAMES,
  namesOf,
  PROFILE_NAME,
  SUGGESTION_NAMES,
} from '../vocabulary.js';
import { advertising, LONGEST_AD } from './ads.js';

const KNOWN_NAMES = new Set([
  ...AD_NAMES,
  ...CONSENT_NAMES,
  ...FURNITURE_NAMES,
  ...NAVIGATION_NAMES,
  ...SUGGESTION_NAMES,
  ...['copybutton', 'copy', 'clipboard', 'header', 'footer', 'sidebar'],
]);
const MENU_NAME = /^(header|nav|navbar|navigation|menu|megamenu)$/;
const LONGEST_PROFILE = 1500;

const isTitle = ({ heading, tag }: Part): boolean => heading !== undefined || tag === 'dt';

/** Whole words in class names and ids. Each counts only on a part that looks like what it names. */
export const named: Evidence = (part, layout) => {
  const { headline } = layout;
  const { element, tag, size, links, inArticle, inMain } = part;
  if (!element.attrs?.class && !element.attrs?.id) return undefined;
  const isUnderHeadline = (headline?.first ?? 0) < part.first;
  const density = linkDensity(part);
  // Documents make ids out of their headings and terms: a section "cookies" is about cookies.
  const isTitled = isTitle(part) || part.children.slice(0, 3).some(isTitle);
  const names = namesOf(element, (!element.inline && !isTitled) || (links > 1 && density >= MOSTLY_LINKS));
  for (const name of names) {
    if (!KNOWN_NAMES.has(name)) continue;
    const reason = `named "${name}"`;
    if (AD_NAMES.has(name) && size <= LONGEST_AD && !isOwnText(name, names, part, layout)) return advertising(reason);
    if (name === 'copybutton' || (tag === 'button' && (name === 'copy' || name === 'clipboard')))
      return boilerplate(reason);
    if (isTitle(part) || (element.inline && links < 2)) continue;
    if (FURNITURE_NAMES.has(name) && (/^(modal|popup|respond)$/.test(name) || !isRunningText(part)))
      return boilerplate(reason);
    if (CONSENT_NAMES.has(name) && !inArticle && !names.includes('recipe') && (!inMain || part.buttons > 0))
      return { ...boilerplate(reason), isSure: part.buttons > 0 };
    if (name === 'header' && links > 1 && density >= PARTLY_LINKS && part.first < (headline?.first ?? 0))
      return navigation(reason);
    if (MENU_NAME.test(name) && !inMain && isSiteHeader(part, layout)) return navigation(reason);
    const mayBeSuggestion = SUGGESTION_NAMES.has(name) && links > 0 && isUnderHeadline && !isRunningText(part);
    if (mayBeSuggestion && !(links < 2 && isOffer(part))) return { ...navigation(reason), isSuggestion: true };
    if (
      NAVIGATION_NAMES.has(name) &&
      links > (name.startsWith('prev') || name === 'toc' ? 0 : 1) &&
      density >= PARTLY_LINKS &&
      !isCallout(part) &&
      !(name === 'menu' && headline && isUnderHeadline && PRICE.test(keptText(part, 100)))
    )
      return navigation(reason);
    if (
      name === 'footer' &&
      ((links > 1 && density >= PARTLY_LINKS) || (!inArticle && !inMain && !names.includes('card') && !isOffer(part)))
    )
      return boilerplate(reason);
    if (name === 'sidebar' && !isCallout(part) && (density >= PARTLY_LINKS || (!inArticle && !isOffer(part))))
      return navigation(reason);
  }
  const profile = size <= LONGEST_PROFILE && PROFILE_NAME.exec(names.join(' '));
  return profile ? boilerplate(`named "${profile[0]}"`) : undefined;
};

/** Some content has an ad-like name: a shop's own promotion, a classified ad's details, or a bill's sponsor. */
function isOwnText(name: string, names: readonly string[], part: Part, layout: Layout): boolean {
  if (name === 'promo')
    return part.links === 0 || isInRowOfPromos(part, layout) || isOffer(part) || /\bcode\b/i.test(keptText(part));
  return (
    part.links === 0 &&
    ((name === 'sponsor' && part.tag === 'p') || names.some((other) => /^(details|price)$/.test(other)))
  );
}

/** Publishers call the teasers for their own pages promos. Those come in rows, and have headings. */
function isInRowOfPromos(part: Part, { outline }: Layout): boolean {
  const isPromo = (box: Part): boolean =>
    box.headings > 0 &&
    box.size <= LONGEST_AD &&
    outline.within(box).some(({ element }) => namesOf(element, false).includes('promo'));
  return ancestry(part).some(
    (box) => isPromo(box) && (box.parent?.children.slice(0, 20).filter(isPromo).length ?? 0) > 2,
  );
}

import type { SnapshotElement } from '../model/snapshot.js';
import type { Outline } from './outline.js';
import { headingLevel, isElement, visibleChildren, visibleText } from './tree.js';
import {
  AD_HOST,
  AD_LABEL,
  AD_LEAD,
  AD_NAMES,
  CALLOUT_NAMES,
  FURNITURE_NAMES,
  NAVIGATION_NAMES,
  namesOf,
  SUGGESTIONS_LABEL,
} from './vocabulary.js';

/** Why a region is not content. */
export interface Verdict {
  readonly kind: 'navigation' | 'advertising' | 'furniture';
  readonly reason: string;
}

/** One kind of evidence against a visible element. */
export type Evidence = (element: SnapshotElement, outline: Outline) => Verdict | undefined;

const LONGEST_AD = 600;
const TALLEST_BAR = 120;
const NARROWEST_BAR = 900;
const MOSTLY_LINKS = 0.6;
const PARTLY_LINKS = 0.35;

const ROLES: Readonly<Record<string, Verdict['kind']>> = {
  navigation: 'navigation',
  menu: 'navigation',
  menubar: 'navigation',
  search: 'navigation',
  banner: 'furniture',
  contentinfo: 'furniture',
  dialog: 'furniture',
  alertdialog: 'furniture',
  tooltip: 'furniture',
};

function isWithin(element: SnapshotElement, outline: Outline, tags: readonly string[]): boolean {
  return outline
    .lineage(outline.of(element).parent)
    .some((outer) => tags.includes(outer.tag) || outer === outline.main);
}

/** The first thing that an element says, with the element that says it. */
function opening(element: SnapshotElement): { text: string; holder: SnapshotElement } | undefined {
  for (const child of element.children ?? []) {
    if (!isElement(child)) {
      if (child.trim() !== '') return { text: child.trim(), holder: element };
    } else if (!child.hidden) {
      const found = opening(child);
      if (found) return found;
    }
  }
  return undefined;
}

function isLabelledCallout(element: SnapshotElement): boolean {
  return CALLOUT_NAMES.has(opening(element)?.text.toLowerCase().replace(/[:!]$/, '') ?? '');
}

/** A box that belongs to the text around it. */
function isCallout(element: SnapshotElement, outline: Outline): boolean {
  if (isLabelledCallout(element) || namesOf(element, false).some((name) => CALLOUT_NAMES.has(name))) return true;
  const { parent = element } = outline.of(element);
  if (parent === outline.main || outline.linkDensity(element) >= MOSTLY_LINKS) return false;
  const standsInText = visibleChildren(parent).some((sibling) => sibling.tag === 'p' || headingLevel(sibling));
  return standsInText && isWithin(element, outline, ['article']);
}

const landmark: Evidence = (element, outline) => {
  const { tag } = element;
  const role = element.attrs?.role ?? '';
  if (Object.hasOwn(ROLES, role)) return { kind: ROLES[role] as Verdict['kind'], reason: `role ${role}` };
  if (tag === 'nav') return { kind: 'navigation', reason: '<nav>' };
  const isFurniture =
    tag === 'dialog' ||
    (tag === 'header' && !isWithin(element, outline, ['article', 'section'])) ||
    (tag === 'footer' && !isWithin(element, outline, ['article', 'section', 'blockquote'])) ||
    (tag === 'footer' && outline.linkDensity(element) >= PARTLY_LINKS) ||
    ((tag === 'aside' || role === 'complementary') && !isCallout(element, outline));
  return isFurniture ? { kind: 'furniture', reason: `<${tag}>` } : undefined;
};

const advertising: Evidence = (element, outline) => {
  const { attrs = {}, tag } = element;
  const { characters, links } = outline.of(element);
  const verdict = (reason: string): Verdict => ({ kind: 'advertising', reason });
  if (characters > LONGEST_AD) return undefined;
  if (tag === 'a' && /\bsponsored\b/.test(attrs.rel ?? '')) return verdict('sponsored link');
  if (AD_HOST.test(attrs.href ?? attrs.src ?? '')) return verdict('points to an ad host');
  if (Object.keys(attrs).some((name) => /^data-ad(-|$)/.test(name))) return verdict('ad slot');
  if (AD_LABEL.test(attrs['aria-label'] ?? '')) return verdict('labelled as an ad');
  if (element.inline || headingLevel(element)) return undefined;
  const first = opening(element);
  if (!first) return undefined;
  if (AD_LEAD.test(first.text) && visibleChildren(element).every((child) => child.inline))
    return verdict('labelled as an ad');
  // A section headed "Advertising" is about ads; a small box with a link under that label is one.
  const isLabelled = AD_LABEL.test(first.text) && (links > 0 || !headingLevel(first.holder));
  const isBox = characters < LONGEST_AD / 3 && !['ul', 'ol', 'dl', 'dt'].includes(tag);
  return isLabelled && isBox ? verdict('labelled as an ad') : undefined;
};

const named: Evidence = (element, outline) => {
  if (!element.attrs?.class && !element.attrs?.id) return undefined;
  // Documents make ids out of their headings and terms: a section "cookies" is about cookies.
  const isTitled = (candidate: SnapshotElement): boolean =>
    headingLevel(candidate) !== undefined || candidate.tag === 'dt';
  const useId = !element.inline && !isTitled(element) && !visibleChildren(element).slice(0, 3).some(isTitled);
  const { characters, links } = outline.of(element);
  const names = namesOf(element, useId || (links > 1 && outline.linkDensity(element) >= MOSTLY_LINKS));
  for (const name of names) {
    const reason = `named "${name}"`;
    // A shop's own offer is called a promo too.
    const isOwnOffer = name === 'promo' && names.some((other) => other === 'price' || other === 'code');
    if (AD_NAMES.has(name) && !isOwnOffer && characters <= LONGEST_AD) return { kind: 'advertising', reason };
    const isCopyButton =
      name === 'copybutton' || (element.tag === 'button' && (name === 'copy' || name === 'clipboard'));
    if (isCopyButton) return { kind: 'furniture', reason };
    if (element.inline || isTitled(element)) continue;
    if (FURNITURE_NAMES.has(name) && (name === 'newsletter' || !isWithin(element, outline, ['article', 'li']))) {
      return { kind: 'furniture', reason };
    }
    if (NAVIGATION_NAMES.has(name) || name === 'footer') {
      const isMenu =
        links > (name === 'prev' ? 0 : 1) &&
        outline.linkDensity(element) >= PARTLY_LINKS &&
        !isLabelledCallout(element);
      if (isMenu || (name === 'sidebar' && !isWithin(element, outline, ['article'])))
        return { kind: 'navigation', reason };
    }
  }
  return undefined;
};

const suggestions: Evidence = (element, outline) => {
  if (element.inline || outline.of(element).links === 0 || outline.linkDensity(element) < PARTLY_LINKS)
    return undefined;
  const first = opening(element);
  const isLabelled = first && first.holder.tag !== 'a' && first.text.length < 40 && SUGGESTIONS_LABEL.test(first.text);
  return isLabelled ? { kind: 'navigation', reason: `links under "${first.text}"` } : undefined;
};

/** For pages without a main landmark: a block of links above the headline, or in a column beside it. */
const linksApart: Evidence = (element, outline) => {
  const { headline, main } = outline;
  const { links, position } = outline.of(element);
  if (main || !headline || element.inline || links < 2 || outline.linkDensity(element) < MOSTLY_LINKS) return undefined;
  if (position < outline.of(headline).position) return { kind: 'navigation', reason: 'links before the headline' };
  const column = outline.lineage(headline).find((outer) => outline.of(outer).parent === outline.of(element).parent);
  if (!column || column === headline) return undefined;
  const holdsMostText = outline.of(column).prose > outline.of(element).characters;
  const hasBody = visibleText(column).trim().length > 2 * visibleText(headline).trim().length;
  const isBeside =
    element.box &&
    column.box &&
    (element.box[0] >= column.box[0] + column.box[2] || element.box[0] + element.box[2] <= column.box[0]);
  return isBeside || (holdsMostText && hasBody)
    ? { kind: 'navigation', reason: 'links apart from the text' }
    : undefined;
};

/** For pages without a main landmark: a low strip across the top of the page, with a link in it and hardly any prose. */
const topBar: Evidence = (element, outline) => {
  const { headline, main } = outline;
  const { links, prose, position } = outline.of(element);
  if (main || !headline || !element.box || position > outline.of(headline).position) return undefined;
  const [, top, width, height] = element.box;
  const isStrip = top <= TALLEST_BAR / 2 && height <= TALLEST_BAR && width >= NARROWEST_BAR;
  const holdsOnlyLinks = element.tag !== 'p' && links > 0 && prose < 30;
  return isStrip && holdsOnlyLinks ? { kind: 'navigation', reason: 'bar across the top' } : undefined;
};

/** Within a main landmark, what floats belongs to the page, as a bar with its price does. */
const overlay: Evidence = (element, outline) =>
  element.fixed && !outline.main && outline.of(element).characters < LONGEST_AD
    ? { kind: 'furniture', reason: 'floats over the page' }
    : undefined;

/** Strongest first. */
export const EVIDENCE: readonly Evidence[] = [advertising, landmark, named, suggestions, linksApart, topBar, overlay];

import type { SnapshotElement, SnapshotNode } from '../../model/snapshot.js';
import { iconSign, isElement, visibleText } from '../tree.js';

const WORDS = /[\p{L}\p{N}]/u;
/** Signs that state a fact. Arrows, bullets, quotes and separators only decorate. */
const TELLING_SIGN = /[\p{Sc}%✓✔✅☑☐☒✗✘✕✖❌★☆]/u;
const PRIVATE_USE = /\p{Co}/gu;
/** What a drawing program or a designer called the picture. */
const WORKING_NAME =
  /\b(icon|logo|image|illustration|layer|asset|group|artboard|shape|path|vector|svg)\b|_|^[a-z]+-[a-z-]+$/i;
const VERDICT =
  /\b(yes|no|not|ja|nein|oui|non|(in|ex)cluded|(un)?available|(un)?supported|stock|sold)\b|\d (out of |of |stars?)|\d\/\d+$|支持|包含/i;
const MAY_BE_ICON = /^(svg|i|span|em|b|div|td)$|-/;
const TALLEST_ICON = 64;
const LONGEST_NAME = 80;
const LONGEST_VERDICT = 40;

/** Whether an element shows a word, a picture or a control. */
function showsMore(node: SnapshotNode): boolean {
  if (!isElement(node)) return WORDS.test(node);
  if (node.hidden || node.tag === 'desc') return false;
  return (
    /^(a|button|img|input|select|iframe)$/.test(node.tag) || !!node.formula || (node.children ?? []).some(showsMore)
  );
}

function labelOf({ attrs, name }: SnapshotElement): string | undefined {
  const label = attrs?.['aria-label']?.trim() || name || attrs?.title?.trim();
  return label && label.length <= LONGEST_NAME ? label : undefined;
}

/** Whether a tooltip or an image's `alt` gives a verdict, such as "Not included", and does not just describe a picture. */
export function isVerdict(name: string): boolean {
  return name.length <= LONGEST_VERDICT && VERDICT.test(name);
}

/** The accessible name of an element that shows only a glyph or a drawing. */
export function iconName(element: SnapshotElement, isInCell = false): string | undefined {
  const { tag, attrs, box } = element;
  const label = labelOf(element);
  if (!label || !MAY_BE_ICON.test(tag) || attrs?.['aria-hidden'] === 'true' || WORKING_NAME.test(label))
    return undefined;
  if (!/^(img|image|cell|gridcell|)$/.test(attrs?.role ?? '') || (tag !== 'td' && box && box[3] > TALLEST_ICON))
    return undefined;
  const isTooltip = !attrs?.['aria-label'] && !element.name && attrs?.role !== 'img';
  if (isTooltip && !isInCell && !isVerdict(label)) return undefined;
  // An icon font may draw a word, such as "check", as its picture.
  if (showsMore(element))
    return attrs?.role === 'img' && /^\s*[a-z_]+\s*$/.test(visibleText(element)) ? label : undefined;
  return label;
}

/** The glyph of a named icon, which is written before its name. */
export function iconGlyph(element: SnapshotElement): string {
  return showsMore(element) || element.tag === 'svg' ? '' : visibleText(element).replace(PRIVATE_USE, '');
}

/** Whether text for screen readers stands for an icon beside it, and does not just repeat or explain the text. */
export function namesIcon(parent: SnapshotElement, index: number): boolean {
  const { children = [] } = parent;
  const near = children.slice(Math.max(index - 2, 0), index + 3).filter(isElement);
  return near.some(
    (sibling) =>
      !sibling.hidden &&
      (/^(svg|i)$/.test(sibling.tag) || sibling.attrs?.['aria-hidden'] === 'true') &&
      !showsMore(sibling) &&
      iconName(sibling) === undefined,
  );
}

/** What CSS generates, unless it only decorates. */
export function tellingText(generated: string | undefined): string {
  return generated && (WORDS.test(generated) || TELLING_SIGN.test(generated)) ? generated : '';
}

export function withoutPrivateGlyphs(text: string): string {
  return text.replace(PRIVATE_USE, '');
}

/** What a cell without text shows. An icon that is all of a cell is its value, so here any hint will do. */
export function hintIn(cell: SnapshotElement, isKept: (element: SnapshotElement) => boolean): string | undefined {
  const all: SnapshotElement[] = [];
  const gather = (element: SnapshotElement): void => {
    if (element.hidden ? element.name : isKept(element)) all.push(element);
    if (isKept(element)) for (const child of element.children ?? []) if (isElement(child)) gather(child);
  };
  gather(cell);
  const hints = [
    (element: SnapshotElement) => (element.tag === 'img' && element.attrs?.alt?.trim()) || labelOf(element),
    ({ before = '', after = '' }: SnapshotElement) => (before + after).trim(),
    iconSign,
  ];
  return hints.flatMap((hint) => all.map(hint)).find(Boolean);
}

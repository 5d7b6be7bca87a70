import type { Formula, SnapshotElement } from '../../model/snapshot.js';
import { findAll, iconSign, visibleText } from '../tree.js';
import { iconGlyph, iconName, isVerdict, tellingText, withoutPrivateGlyphs } from './icons.js';
import type { Line } from './line.js';
import { DISABLED, optionsText } from './options.js';
import type { Style } from './runs.js';
import type { Shift } from './shifted.js';

/** What an element's ancestors mean for its text. */
export interface Context extends Style {
  /** In a link or a button an icon names an action, which is no content. */
  readonly isInControl?: boolean;
  /** It is in what opens a panel, whose signs tell only whether that is open. */
  readonly isInOpener?: boolean;
  readonly isInHeading?: boolean;
  readonly isInCell?: boolean;
  /** It is in a table that is written as a nested list. */
  readonly isInTree?: boolean;
}

const STYLES = new Map<string, Style>([
  ...['b', 'strong'].map((tag) => [tag, { strong: true }] as const),
  ...['i', 'em'].map((tag) => [tag, { emphasis: true }] as const),
  ...['s', 'del', 'strike'].map((tag) => [tag, { struck: true }] as const),
  ...['code', 'kbd', 'samp', 'tt', 'pre'].map((tag) => [tag, { code: true }] as const),
]);
const SAFE_TARGET = /^(https?|mailto|tel|ftp|file):/i;
const ANCHOR_IN_PAGE = /#[^/!]|#.*[?#]/;
const OPENER_STATE =
  /^\s*([-+−–×›»>▲▼▶►▸▾▴⌄⌃]|(show|read|see|view) (more|less)|show|hide|expand|collapse|expand_(more|less))\s*$/i;
const LARGEST_ICON = 32;
const EMOJI = /^\p{Extended_Pictographic}\P{L}*$/u;

/** The context of an element's children. */
export function contextIn(element: SnapshotElement, outer: Context): Context {
  const { tag, attrs, struck, opens } = element;
  const href = tag === 'a' ? attrs?.href : undefined;
  const isLink =
    href !== undefined && SAFE_TARGET.test(href) && !((outer.isInHeading || opens) && ANCHOR_IN_PAGE.test(href));
  const isControl = href !== undefined || tag === 'button' || attrs?.role === 'button' || opens !== undefined;
  const style = STYLES.get(tag);
  if (!style && !isControl && !struck) return outer;
  return {
    ...outer,
    ...style,
    ...(isLink && { href }),
    ...(struck && { struck }),
    ...(isControl && { isInControl: true }),
    ...(opens && { isInOpener: true }),
  };
}

export function shiftOf({ tag, shift }: SnapshotElement): Shift | undefined {
  return tag === 'sup' ? 'raised' : tag === 'sub' ? 'lowered' : shift;
}

/** A page may also draw a formula as an image, with its source as the `alt`. */
export function formulaOf({ tag, attrs, formula }: SnapshotElement): Formula | undefined {
  const isDrawn = tag === 'img' && attrs?.alt && /(^|[\s-])(math|(la)?tex)($|[\s-])/.test(attrs.class ?? '');
  return formula ?? (isDrawn ? { tex: attrs.alt as string, isDisplay: false } : undefined);
}

/** A text node as it is written. */
export function textOf(node: string, { isInOpener }: Context): string {
  return isInOpener && OPENER_STATE.test(node) ? ' ' : withoutPrivateGlyphs(node);
}

export function generatedText(generated: string | undefined, { isInOpener, code }: Context): string {
  return isInOpener || code ? '' : tellingText(generated);
}

/** The readings of a `<ruby>`, in brackets. They follow the whole word, so that a search still finds it. */
export function readingOf(ruby: SnapshotElement): string {
  const readings = findAll(ruby, ({ tag }) => tag === 'rt').map((reading) => visibleText(reading).trim());
  const reading = readings.join(readings.some((text) => /[a-z]/i.test(text)) ? ' ' : '');
  return reading.trim() === '' ? '' : `(${reading})`;
}

/** An accordion may disable the heading of its open panel, and a pager its current page. */
export function isWrittenDisabled({ disabled, opens, attrs }: SnapshotElement): boolean {
  return disabled === true && !opens && attrs?.['aria-current'] === undefined;
}

/** Writes an element that its children do not speak for: an image, a field or an icon. Returns whether it was one. */
export function writeLeaf(
  line: Line,
  element: SnapshotElement,
  context: Context,
  isKept: (element: SnapshotElement) => boolean,
): boolean {
  const { tag, attrs = {}, disabled } = element;
  if (tag === 'img') writeImage(line, element, context);
  else if (tag === 'select') line.addText(` ${optionsText(element, isKept)} `, context);
  else if (tag === 'input') {
    // A button may say "Sold out". The value of any other field is not page text.
    const isButton = attrs.value && /^(submit|button)$/i.test(attrs.type ?? '');
    if (isButton) line.addText(` ${attrs.value}${disabled ? DISABLED : ''} `, context);
  } else {
    const name = context.isInControl ? undefined : iconName(element, context.isInCell);
    if (name === undefined) return writeState(line, element, context);
    const glyph = iconGlyph(element).trim();
    // An emoji says what its name would.
    const isEmoji = /\p{Emoji_Presentation}/u.test(glyph) && !context.isInCell;
    const style = { ...context, emphasis: false };
    line.addText(isEmoji ? glyph : ` ${glyph} `, style);
    if (!isEmoji) line.addName(name, style);
  }
  return true;
}

/** Writes what a swatch or an unnamed icon denies. In their usual state they only decorate, and stay unwritten. */
function writeState(line: Line, element: SnapshotElement, context: Context): boolean {
  const { tag, attrs, children = [] } = element;
  const swatch =
    children.length === 0 && isWrittenDisabled(element) ? (attrs?.['aria-label'] ?? attrs?.title) : undefined;
  const isCross = !context.isInControl && (tag === 'svg' || tag === 'i') && iconSign(element) === '✗';
  if (swatch || isCross) line.addText(swatch ? ` ${swatch}${DISABLED} ` : ' ✗ ', { ...context, emphasis: false });
  return Boolean(swatch) || isCross;
}

function writeImage(line: Line, { attrs = {} }: SnapshotElement, context: Context): void {
  const { alt = '', width, height } = attrs;
  if (width === '1' || height === '1') return;
  const isSmall = Number(width ?? height) <= LARGEST_ICON;
  const isIcon = !context.isInControl && (isVerdict(alt) || (isSmall && context.isInCell === true) || EMOJI.test(alt));
  // A lazy image shows a placeholder until it is scrolled to.
  const source = attrs['data-src'] ?? attrs.src;
  if (source && SAFE_TARGET.test(source)) line.addImage(source, alt, isIcon, context);
  else if (isIcon && alt !== '') line.addText(` ${alt} `, context);
}

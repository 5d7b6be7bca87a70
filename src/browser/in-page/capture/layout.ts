import type { SnapshotElement, SnapshotNode } from '../../../model/snapshot.js';

export type Draft = { -readonly [Key in keyof SnapshotElement]: SnapshotElement[Key] } & { children?: SnapshotNode[] };

/** What an element hands down to its children. */
export interface Sight {
  readonly isHidden: boolean;
  readonly showsText: boolean;
  /** It is in a closed panel that is not displayed, so it has no box to judge by. */
  readonly isUndisplayed: boolean;
  /** It is in a closed panel from which it inherits `visibility: hidden`. */
  readonly isVeiled: boolean;
  /** The first capture took it for hidden. */
  readonly wasHidden: boolean;
}

export interface Layout {
  /** Records how an element is laid out, whether a reader can get at it, and what the first capture made of it. */
  describe(element: Element, draft: Draft, style: CSSStyleDeclaration, outer: Sight): Sight;
}

/** `opens` says whether a click would show an element that is hidden now. */
export function layoutReader(
  bodyFontSize: string,
  opens: (element: Element, style: CSSStyleDeclaration) => boolean,
): Layout {
  const MIN_CARD_HEIGHT = 60;
  const OFF_PAGE = -500;
  const LONGEST_NAME = 80;
  const HIDDEN: Sight = { isHidden: true, showsText: false, isUndisplayed: false, isVeiled: false, wasHidden: true };
  const pixels = Number.parseFloat;

  // The first capture knew fewer panels. Its test must stay as it is, for `firstSeen` to be true.
  const FIRST_NAMES = /accordion[\w-]*(body|content|panel|text|collapse)|\btab-pane\b|faq[\w-]*answer/i;
  const firstIds = new Set(
    [...document.querySelectorAll(':is([role=tab], [aria-expanded=false]):not([aria-haspopup])[aria-controls]')].map(
      (control) => control.getAttribute('aria-controls'),
    ),
  );
  const wasKnownPanel = (element: Element): boolean =>
    element.getAttribute('role') === 'tabpanel' ||
    ((firstIds.has(element.id) || FIRST_NAMES.test(element.getAttribute('class') ?? '')) &&
      element.querySelectorAll('a, input, button').length < 3);

  const hasOwnText = (element: Element): boolean => {
    for (let node = element.firstChild; node; node = node.nextSibling)
      if (node.nodeType === Node.TEXT_NODE && /\S/.test((node as Text).data)) return true;
    return false;
  };

  /** An element that is about to fade or slide in does not count as hidden. */
  const isAtRest = (element: Element, style: CSSStyleDeclaration): boolean =>
    element.childElementCount === 0 &&
    style.transitionDuration === '0s' &&
    style.animationName === 'none' &&
    style.transform === 'none';

  const isClipped = (element: Element, style: CSSStyleDeclaration, width: number, height: number): boolean =>
    height <= 1 && style.overflow !== 'visible' && (width <= 1 || isAtRest(element, style));

  /** Records an element's box. Returns whether that has no room for anything, or lies off the page. */
  const place = (element: Element, draft: Draft, style: CSSStyleDeclaration, display: string): boolean => {
    if (display === 'inline' || display === 'contents' || display.startsWith('ruby') || display === 'math') {
      draft.inline = true;
      return false;
    }
    const { x, y, width, height } = element.getBoundingClientRect();
    // An inline block may be a word, or a whole card or column. Only the large ones get a box.
    if (display.startsWith('inline') && (height < MIN_CARD_HEIGHT || element.childElementCount === 0)) {
      draft.inline = true;
      return false;
    }
    const [left, top] = [x + scrollX, y + scrollY];
    draft.box = [Math.round(left), Math.round(top), Math.round(width), Math.round(height)];
    const { position } = style;
    if (position === 'fixed') draft.fixed = true;
    const isOffPage = position === 'absolute' && Math.min(left + width, top + height) < OFF_PAGE;
    return isOffPage || isClipped(element, style, width, height);
  };

  /** The same question for an element without a box, whose lengths are still those that its style gives. */
  const wouldHaveNoRoom = (element: Element, style: CSSStyleDeclaration): boolean =>
    isClipped(element, style, pixels(style.width), style.maxHeight === '0px' ? 0 : pixels(style.height)) ||
    (style.position === 'absolute' && [style.left, style.top].some((length) => pixels(length) < 2 * OFF_PAGE));

  const hide = (element: Element, draft: Draft, style: CSSStyleDeclaration): void => {
    draft.hidden = true;
    const isForScreenReaders = style.display !== 'none' && style.position === 'absolute' && !element.firstElementChild;
    const text = isForScreenReaders ? element.textContent.trim() : '';
    if (text !== '' && text.length <= LONGEST_NAME) draft.name = text;
  };

  const describe = (element: Element, draft: Draft, style: CSSStyleDeclaration, outer: Sight): Sight => {
    const { display } = style;
    const isNone = display === 'none';
    const wasClipped = !isNone && place(element, draft, style, display);
    if (outer.wasHidden) draft.firstSeen = 'hidden';
    const wasHidden = outer.wasHidden || wasClipped || (isNone && !wasKnownPanel(element));
    const hasNoRoom = outer.isUndisplayed && draft.box ? wouldHaveNoRoom(element, style) : wasClipped;
    if (isNone || hasNoRoom) {
      if (opens(element, style)) draft.panel = true;
      else {
        hide(element, draft, style);
        if (wasHidden) return HIDDEN;
        draft.firstSeen = 'shown';
      }
    }
    if (wasHidden) draft.firstSeen ??= isNone ? 'hidden' : 'clipped';
    if (draft.box && style.whiteSpaceCollapse === 'preserve' && /mono|courier/i.test(style.fontFamily))
      draft.preformatted = true;

    const isUndisplayed = outer.isUndisplayed || isNone;
    const isInvisible = style.visibility !== 'visible';
    // What floats in a veiled panel is most likely a tooltip, which would stay hidden.
    const isVeiled =
      isInvisible &&
      !draft.hidden &&
      (draft.panel || (outer.isVeiled && style.position !== 'absolute') || (outer.showsText && opens(element, style)));
    if (isVeiled) draft.firstSeen ??= 'invisible';
    let showsText = !isInvisible || isVeiled;
    if (showsText && hasOwnText(element)) {
      const { fontSize } = style;
      if (fontSize !== bodyFontSize) draft.fontSize = Math.round(pixels(fontSize));
      const isTransparent = style.opacity === '0' && isAtRest(element, style);
      showsText = draft.fontSize !== 0 && (!isTransparent || (!draft.hidden && (draft.panel || opens(element, style))));
      if (showsText && isTransparent) draft.firstSeen ??= 'transparent';
    }
    if (draft.tag === 'img' && !showsText) {
      draft.hidden = true;
      if (draft.firstSeen === 'shown') draft.firstSeen = undefined;
    }
    return { isHidden: false, showsText, isUndisplayed, isVeiled, wasHidden };
  };
  return { describe };
}

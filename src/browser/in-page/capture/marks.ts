import type { Draft } from './layout.js';

/** Records what an element says beyond its text. */
export interface Marks {
  /** For an element that can be seen: how its text is set, and its state as a control. */
  mark(element: Element, draft: Draft, style: CSSStyleDeclaration): void;
  markGenerated(element: Element, draft: Draft): void;
}

export function markReader(): Marks {
  const CONTROL = /^(button|input|select|option|optgroup)$/;
  const NUMBERS = /^[\d\s]*\d[.:|]?\s*$/;
  const ICON_FONT = /icon|symbol|awesome|glyph|dingbat/i;
  const STRING = /"((?:[^"\\]|\\.)*)"/g;
  const LONGEST_GENERATED = 500;
  const pixels = Number.parseFloat;
  /** The draft that holds each checkbox's state: its label's if it has one, since the box itself is often hidden. */
  const boxes = new Map<Element, Draft>();

  const shiftOf = (element: Element, style: CSSStyleDeclaration): Draft['shift'] => {
    const { verticalAlign } = style;
    if (verticalAlign === 'super') return 'raised';
    if (verticalAlign === 'sub') return 'lowered';
    // Badges and icons are nudged too, so any other way counts only for a few characters in smaller type.
    if (element.childElementCount > 0 || !/^\s*\S{1,4}\s*$/.test(element.textContent)) return undefined;
    if (style.fontVariantPosition !== 'normal') return style.fontVariantPosition === 'super' ? 'raised' : 'lowered';
    if (/^(kbd|code)$/.test(element.localName) || style.backgroundColor !== 'rgba(0, 0, 0, 0)') return undefined;
    const size = pixels(style.fontSize);
    const aligned = verticalAlign.endsWith('top') ? size : pixels(verticalAlign) || 0;
    const rise = aligned + (style.position === 'relative' ? -pixels(style.top) || pixels(style.bottom) || 0 : 0);
    if (Math.abs(rise) < size / 5) return undefined;
    if (size >= pixels(getComputedStyle(element.parentElement ?? element).fontSize)) return undefined;
    return rise > 0 ? 'raised' : 'lowered';
  };

  /** A number in code is a token of that code, unless it cannot be selected or has a column of its own. */
  const isGutter = (element: Element, style: CSSStyleDeclaration): boolean => {
    const first = element.firstChild;
    if (first?.nodeType !== Node.TEXT_NODE || !NUMBERS.test((first as Text).data)) return false;
    if (!element.parentElement || !(/mono|courier/i.test(style.fontFamily) || element.closest('pre'))) return false;
    const outer = getComputedStyle(element.parentElement);
    const isSelectable = (code: Element | null): boolean => !!code && getComputedStyle(code).userSelect !== 'none';
    return (
      (style.userSelect === 'none' && [element.parentElement, element.nextElementSibling].some(isSelectable)) ||
      /^(inline-block|table-cell)$/.test(style.display) ||
      style.float !== 'none' ||
      style.position === 'absolute' ||
      (style.display === 'inline' && pixels(style.marginRight) + pixels(style.paddingRight) > 0) ||
      (/flex|grid/.test(outer.display) &&
        outer.flexDirection === 'row' &&
        element.parentElement.childElementCount === 2)
    );
  };

  const markBox = (input: HTMLInputElement, draft: Draft): void => {
    const earlier = boxes.get(input);
    if (earlier) earlier.checked = undefined;
    draft.checked = input.checked;
    boxes.set(input, draft);
  };

  const markState = (element: Element, draft: Draft): void => {
    const { tag, attrs = {} } = draft;
    if (attrs['aria-disabled'] === 'true' || (CONTROL.test(tag) && element.matches(':disabled'))) draft.disabled = true;
    if (tag === 'input' && (element as HTMLInputElement).type === 'checkbox') {
      if (!boxes.has(element)) markBox(element as HTMLInputElement, draft);
    } else if (attrs.role === 'checkbox' || attrs.role === 'switch') draft.checked = attrs['aria-checked'] === 'true';
    const input = tag === 'label' ? ((element as HTMLLabelElement).control as HTMLInputElement | null) : null;
    if (input?.type !== 'checkbox' && input?.type !== 'radio') return;
    // The boxes of a task list are all disabled, and have no name.
    if (input.name !== '' && input.matches(':disabled')) draft.disabled = true;
    const hasBox = element.contains(input) || element.textContent.trim() !== '';
    if (input.type === 'checkbox' && hasBox && boxes.get(input)?.tag !== 'label') markBox(input, draft);
  };

  const mark = (element: Element, draft: Draft, style: CSSStyleDeclaration): void => {
    if (draft.attrs || draft.tag === 'label' || CONTROL.test(draft.tag)) markState(element, draft);
    if (!element.firstChild) return;
    if (draft.tag === 'svg') {
      const title = element.querySelector(':scope > title')?.textContent.trim();
      if (title) draft.name = title.slice(0, LONGEST_GENERATED);
    }
    if (style.textDecorationLine.includes('line-through')) draft.struck = true;
    const shift = draft.inline && shiftOf(element, style);
    if (shift) draft.shift = shift;
    if (isGutter(element, style)) draft.gutter = true;
  };

  const unescaped = (css: string): string =>
    css.replace(
      /\\(?:([\da-f]{1,6}) ?|(.))/g,
      (_, code, sign) => sign ?? String.fromCodePoint(Number.parseInt(code, 16)),
    );

  const generatedText = (element: Element, pseudo: string): string => {
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    // The browser does not tell a counter's value, and the words around it mean nothing alone.
    if (!content.includes('"') || /counters?\(/.test(content.replace(STRING, ''))) return '';
    const isUnseen =
      style.display === 'none' ||
      style.opacity === '0' ||
      style.fontSize === '0px' ||
      style.transform.startsWith('matrix(0, 0, 0, 0') ||
      style.visibility !== getComputedStyle(element).visibility;
    if (isUnseen) return '';
    // After a slash comes the text for screen readers, which is empty for a decoration.
    const tokens = content.replace(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)/g, '').match(/"(?:[^"\\]|\\.)*"|\//g) ?? [];
    const slash = (tokens as string[]).indexOf('/');
    const strings = tokens.slice(slash + 1).map((token) => unescaped(token.slice(1, -1)));
    const text = strings
      .join('')
      .replace(/\p{Co}/gu, '')
      .slice(0, LONGEST_GENERATED);
    // An icon font draws letters as pictures.
    const isPicture = slash < 0 && ICON_FONT.test(style.fontFamily.split(',')[0] ?? '') && /\w/.test(text);
    if (isPicture || text.trim() === '') return '';
    const isSpaced = style.display !== 'inline' || pixels(style.marginLeft) + pixels(style.marginRight) > 0;
    return isSpaced || slash >= 0 ? ` ${text} ` : text;
  };

  const markGenerated = (element: Element, draft: Draft): void => {
    for (const side of ['before', 'after'] as const) {
      const text = generatedText(element, `::${side}`);
      if (text !== '') draft[side] = text;
    }
  };
  return { mark, markGenerated };
}

import { keptText, ownSize, type Part } from '../outline.js';
import { boilerplate, type Evidence, isButton, isOffer } from '../signals.js';
import { COMMAND, STOCK_CONTROL } from '../stock-phrases.js';

const LONGEST_CONTROL = 40;
const UTILITY = /^(skip|jump|back|edit|share|tweet|print|permalink|reply|quote|report|分享|回复|举报|返回|打印|收藏)/i;
const FOR_SCREEN_READERS =
  /(^|[\s_-])(sr-only|visually-?hidden|screen-?reader(-text|-only)?|hidden-accessible|a11y-hidden)([\s_-]|$)/i;

/** True unless the part is inside a sentence. */
function standsAlone(part: Part): boolean {
  let inner = part;
  while (inner.element.inline && inner.parent?.element.inline && inner.parent.size === inner.size) inner = inner.parent;
  const { parent } = inner;
  if (!inner.element.inline || !parent) return true;
  return ownSize(parent) <= parent.children.length && !parent.heading;
}

/** A button or link that only names an action. One that states a price or stock is content. */
export const control: Evidence = (part, { headline }) => {
  const { tag, size, parent, element } = part;
  const isClickable = tag === 'a' || tag === 'button' || tag === 'label' || element.attrs?.role === 'button';
  if (size === 0 || size > LONGEST_CONTROL || !isClickable) return undefined;
  const text = keptText(part).replace(/^\P{L}+|[^\p{L}\p{N}]+$/gu, '');
  // In a list of links, "Get started" is a row like any other.
  const isRow = tag === 'a' && /^(li|td|dt|h[1-6])$/.test(parent?.tag ?? '') && !/^skip/i.test(text);
  // What opens a panel may be a question that begins with a verb, as "Start a return" does.
  const isCommand =
    isButton(part) && element.opens !== 'fold'
      ? COMMAND.test(text) || STOCK_CONTROL.test(text)
      : !isRow && STOCK_CONTROL.test(text);
  // A link among the main text's paragraphs is kept whatever its label, since its target matters.
  const isInText =
    headline &&
    part.first > headline.first &&
    [parent, parent?.parent].includes(headline.parent) &&
    headline.parent?.tag !== 'body';
  if (isInText && /^[^#]+$/.test(element.attrs?.href ?? '') && !UTILITY.test(text)) return undefined;
  // "GET /boats" heads an operation in an API's manual.
  if (/^get\s*\//i.test(text)) return undefined;
  const opensAnswer = parent?.heading !== undefined || element.attrs?.role === 'tab';
  if (!isCommand || opensAnswer || /\d/.test(text) || (parent?.children.length ?? 0) >= 200) return undefined;
  return standsAlone(part) && !isOffer(part) ? boilerplate('a control') : undefined;
};

/** A saved page may lack the stylesheet that hides these. */
export const forScreenReaders: Evidence = (part) =>
  FOR_SCREEN_READERS.test(part.element.attrs?.class ?? '') &&
  !/not-sr-only/.test(part.element.attrs?.class ?? '') &&
  part.size < 200 &&
  !isOffer(part)
    ? boilerplate('for screen readers only')
    : undefined;

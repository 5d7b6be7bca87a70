import { holdsOneLine, keptText, linkDensity, nextSibling, type Part, type Verdict } from '../outline.js';
import {
  boilerplate,
  type Evidence,
  isEssential,
  isOffer,
  isRunningText,
  type Layout,
  navigation,
} from '../signals.js';
import {
  BOX_LABEL,
  CONSENT,
  CONSENT_SUBJECT,
  IMPRINT,
  MEMBER_FIGURES,
  NEIGHBOUR,
  SIGN_IN_PROMPT,
  SIGN_UP,
  SUGGESTIONS_LABEL,
  SURE_SUGGESTIONS_LABEL,
} from '../stock-phrases.js';
import { PARTLY_LINKS } from '../thresholds.js';

const LONGEST_LABEL = 60;
const LONGEST_PROMPT = 300;
const LONGEST_BOX = 700;

/** The text that a box opens with, if that stands on a line of its own. */
function labelOf({ opening, first }: Part): string | undefined {
  let line = opening?.holder;
  while (line?.element.inline && line.first > first && line.parent && line.parent.size <= LONGEST_LABEL)
    line = line.parent;
  return line && line.size <= LONGEST_LABEL ? keptText(line) : undefined;
}

/** "Latest posts" may be all that a blog's front page has. */
const linksUnder = (label: string): Verdict => ({
  ...navigation(`links under "${label}"`),
  isSuggestion: !/^(recent|latest|archive|categories)/i.test(label),
});

function suggests(label: string, box: Part, { outline, main, headline }: Layout): boolean {
  if (box.links === 0 || isRunningText(box)) return false;
  if (SURE_SUGGESTIONS_LABEL.test(label)) return box.prose < 400 * box.links;
  if (box.links < 2 && isOffer(box)) return false;
  // A front page or a catalogue is made of such boxes.
  const page = main ?? outline.body;
  const isPartOfPage = box.inMain || !headline || box.size > page.size / 4;
  if (box.size > LONGEST_BOX && page.linked > 2 * page.prose && isPartOfPage) return false;
  return (
    SUGGESTIONS_LABEL.test(label) &&
    (linkDensity(box) >= (box.links > 2 && box.size < 200 * box.links ? PARTLY_LINKS / 2 : PARTLY_LINKS) ||
      (box.images > 2 && box.links > 2 && box.prose < box.size / 2))
  );
}

export const suggestions: Evidence = (part, layout) => {
  if (part.element.inline || part.links === 0 || !part.opening || part.opening.holder.inLink) return undefined;
  const label = labelOf(part);
  return label && suggests(label, part, layout) ? linksUnder(label) : undefined;
};

/** A label such as "Related" that has no box of its own is dropped together with its next sibling. */
export const looseLabel: Evidence = (part, layout) => {
  if (part.element.inline || part.size > LONGEST_LABEL || part.links > 0 || !part.opening) return undefined;
  if (!SUGGESTIONS_LABEL.test(part.opening.text) && !SURE_SUGGESTIONS_LABEL.test(part.opening.text)) return undefined;
  const next = nextSibling(part, layout.outline);
  const label = keptText(part);
  if (!next) return SURE_SUGGESTIONS_LABEL.test(label) ? navigation('a label over nothing') : undefined;
  const isParagraph = next.tag === 'p' && linkDensity(next) < PARTLY_LINKS;
  if (isParagraph || isEssential(next, layout) || !suggests(label, next, layout)) return undefined;
  next.verdict = linksUnder(label);
  return next.verdict;
};

export const smallBox: Evidence = (part) => {
  const { element, size, fields, buttons, headings, prose } = part;
  if (element.inline || size > LONGEST_BOX || headings > 2 || size === 0) return undefined;
  const label = labelOf(part) ?? '';
  const isTerse = headings < 2 && (prose < 150 || /auth?or/i.test(label));
  if (BOX_LABEL.test(label) && (isTerse || fields > 0)) return boilerplate(`a box that opens with "${label}"`);
  if (fields + buttons === 0) return undefined;
  // Only the start of the box is tested, since later words may belong to a nested box.
  const start = keptText(part, 120);
  const floats = part.element.fixed && buttons > 0 && CONSENT_SUBJECT.test(keptText(part, 400));
  const standsApart = !part.inArticle && !part.inMain && /cookie/i.test(start) && CONSENT.test(keptText(part));
  if (headings < 2 && (floats || standsApart)) return boilerplate('asks for consent');
  return fields > 0 && prose < 300 && SIGN_UP.test(start) && !isOffer(part) ? boilerplate('a sign-up form') : undefined;
};

export const neighbourLink: Evidence = (part) => {
  if (part.element.inline || part.links === 0 || part.links > 2 || part.size - part.linked >= 30) return undefined;
  return NEIGHBOUR.test(keptText(part, 30)) ? navigation('leads to the next or the previous page') : undefined;
};

/** The post count and join date that forums show beside each post. */
export const memberCard: Evidence = (part) => {
  if (part.element.inline || part.prose > 0 || part.size > 250 || part.size < 15 || part.headings > 1) return undefined;
  const isCard = part.children.length > 1 && MEMBER_FIGURES.test(keptText(part));
  // The innermost such box, since the one around it may hold a short post.
  return isCard && !part.children.some((child) => MEMBER_FIGURES.test(keptText(child)))
    ? boilerplate("a member's figures")
    : undefined;
};

export const scriptNotice: Evidence = (part) =>
  part.tag === 'noscript' && part.size < 400 && /javascript/i.test(keptText(part))
    ? boilerplate('asks for JavaScript')
    : undefined;

/** A forum's notice to guests. A paragraph, a step or a section that says the same belongs to a manual. */
export const signInPrompt: Evidence = (part, { outline }) => {
  const { tag, size, links, buttons } = part;
  if (tag !== 'div' || size > LONGEST_PROMPT || links + buttons === 0 || size > outline.body.size / 4) return undefined;
  const asks = (one: Part): boolean => one.links + one.buttons > 0 && SIGN_IN_PROMPT.test(keptText(one));
  // The innermost such box, since the one around it may hold a short post.
  const isPrompt = asks(part) && !part.children.some((child) => !child.element.inline && asks(child));
  return isPrompt && !isOffer(part) ? boilerplate('asks for a sign-in') : undefined;
};

function isSmallPrint(part: Part): boolean {
  if (part.prose === 0) return true;
  return holdsOneLine(part) ? IMPRINT.test(keptText(part)) : part.children.every(isSmallPrint);
}

/** The small print near the end of a page. */
export const imprint: Evidence = (part, { outline, headline }) => {
  const { element, size, inArticle, inMain, headings, first, before } = part;
  if (element.inline || inArticle || inMain || headings > 0 || size === 0 || size > 2 * LONGEST_BOX) return undefined;
  if (first < (headline?.first ?? 0) || outline.body.size - before - size > 200) return undefined;
  const followsMore = before - (headline ? headline.before + headline.size : 0) > size;
  const isImprint =
    (holdsOneLine(part) ? size < 250 : followsMore) && IMPRINT.test(keptText(part)) && isSmallPrint(part);
  return isImprint && !isOffer(part) ? boilerplate('the imprint') : undefined;
};

import { groupBy } from '../../model/group-by.js';
import { type Kept, keptCounts } from './kept.js';
import { shapeOf } from './likeness.js';
import type { MainText } from './main-text.js';
import { keptText, linkDensity, type Outline, type Part, type Verdict } from './outline.js';
import { boilerplate, isAppendix, isButton, isCallout, isDated, isOffer, type Layout, navigation } from './signals.js';
import { LONG_TEXT, MOSTLY_LINKS } from './thresholds.js';
import { namesOf } from './vocabulary.js';

const SHORTEST_TEXT = 2 * LONG_TEXT;
const LONGEST_PITCH = 400;
const LONGEST_BIOGRAPHY = 1500;
/** The room for a heading and a line over a row of cards. */
const LONGEST_LEAD_IN = 150;
const SHORTEST_TITLE = 25;
const TEXT_ITSELF = /^(p|pre|table|dl|ol|details|blockquote|h[1-6])$/;

/** Drops what trails a long text: teasers for other pages, the writer's biography and calls to action. */
export function dropTrailers({ outline, headline }: Layout, { holder }: MainText): void {
  if (!headline) return;
  const kept = keptCounts(outline);
  const page = kept(outline.body);
  const judge = (part: Part, isOutside: boolean): Verdict | undefined => {
    if (isCallout(part) || isAppendix(part) || isOffer(part)) return undefined;
    if (isBiography(part)) return boilerplate('about the writer');
    const cards = cardsIn(part, kept, outline);
    // Within the text, a row of cards may be the firm's own services. Dates mark a feed of other pages.
    if (cards) return isOutside || cards.every(isDated) ? navigation('teasers after the text') : undefined;
    return isOutside && isPitch(part, kept, outline) ? boilerplate('a call to action after the text') : undefined;
  };
  const search = (parent: Part, start: { size: number; linked: number; prose: number }): void => {
    const before = { ...start };
    for (const part of parent.children) {
      const { size, linked, prose } = kept(part);
      if (size > 0 && !TEXT_ITSELF.test(part.tag) && !part.inPanel) {
        const followsText = before.prose > Math.max(SHORTEST_TEXT, 3 * size) && before.linked < before.size / 4;
        const isOutside = part.first > holder.last;
        const isLast = isOutside || page.prose - before.prose - prose < LONG_TEXT;
        if (followsText && isLast && part.first > headline.last && !part.element.inline)
          part.verdict = judge(part, isOutside);
        if (!part.verdict) search(part, before);
      }
      before.size += size;
      before.linked += linked;
      before.prose += prose;
    }
  };
  search(outline.body, { size: 0, linked: 0, prose: 0 });
}

/** The cards that a box consists of, apart from its heading. Each card's title or picture leads to another page. */
function cardsIn(box: Part, kept: Kept, outline: Outline): Part[] | undefined {
  const isTitleLink = ({ tag, element, images, headings, parent, size }: Part): boolean =>
    tag === 'a' &&
    /^[^#]+$/.test(element.attrs?.href ?? '') &&
    (images + headings > 0 || parent?.heading !== undefined || (size > SHORTEST_TITLE && size === parent?.size));
  const isCard = (part: Part): boolean =>
    kept(part).size < LONG_TEXT && part.images + part.headings > 0 && outline.within(part).some(isTitleLink);
  const least = Math.max(kept(box).size - LONGEST_LEAD_IN, kept(box).size / 2);
  const fillsBox = (...parts: Part[]): boolean => parts.reduce((sum, part) => sum + kept(part).size, 0) > least;
  for (let row: Part | undefined = box; row; row = row.children.find((child) => fillsBox(child))) {
    const items = row.children.filter((child) => kept(child).size > 0);
    const cards = [...groupBy(items, shapeOf).values()].find(
      (group) => group.length > 1 && fillsBox(...group) && group.every(isCard),
    );
    if (cards) return cards;
  }
  return undefined;
}

function isBiography({ element, prose, size, images, headings }: Part): boolean {
  const names = namesOf(element, false);
  const isNamed =
    names.some((name) => /^authors?$/.test(name)) && !names.some((name) => /^(comment|post|message|reply)$/.test(name));
  return isNamed && prose > 0 && size < LONGEST_BIOGRAPHY && images + headings > 0;
}

/** A few words that lead up to a button or a field. A figure, such as a date or a phone number, makes them a fact. */
function isPitch(part: Part, kept: Kept, outline: Outline): boolean {
  const { size, prose } = kept(part);
  if (size > LONGEST_PITCH || prose + part.headings === 0 || part.headings > 2 || part.links + part.buttons > 3)
    return false;
  if (linkDensity(part) > MOSTLY_LINKS || /\d/.test(keptText(part))) return false;
  const inner = outline.within(part);
  const holdsMore = ({ tag, element, inPanel }: Part): boolean =>
    inPanel || /^(pre|code|table|ul|ol|dl|details)$/.test(tag) || element.attrs?.['aria-expanded'] !== undefined;
  // An accordion opens with its button, and a call to action ends with it.
  const isAction = (one: Part): boolean => isButton(one) && one.size > 0 && one.before > part.before + part.size / 2;
  return !inner.some(holdsMore) && (part.fields > 0 || inner.some(isAction));
}

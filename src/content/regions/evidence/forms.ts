import { ancestry, keptText, type Part } from '../outline.js';
import { boilerplate, type Evidence, isOffer, navigation } from '../signals.js';
import { BUY } from '../stock-phrases.js';
import { LONG_TEXT } from '../thresholds.js';
import { namesOf } from '../vocabulary.js';

const FILTER_NAME = /^(filters?|facets|refinements?|sort|sorting|sorter|pagination)$/;
const SEARCH_NAME = /^(search|searchbox|searchform)$/;
const LONGEST_SEARCH_BOX = 60;
const SORT_NAME = /(^|[^a-z])sort(by|er|ing)?($|[^a-z])|order.?by|per.?page|page.?size|^page$/i;
const LONGEST_BUY_BOX = 1500;
const LONGEST_LABEL = 40;

/** A form that takes a message or an address. It is kept where it is what the page is for, or states anything. */
export const contactForm: Evidence = (part, { outline }) => {
  if (part.tag !== 'form' || part.fields === 0 || part.prose > 0 || /\d/.test(keptText(part))) return undefined;
  const isPersonal = ({ tag, element: { attrs } }: Part): boolean =>
    tag === 'textarea' || attrs?.type === 'password' || /mail/i.test(`${attrs?.type} ${attrs?.name}`);
  const isBesideText = outline.body.prose - part.prose > LONG_TEXT;
  const inner = outline.within(part);
  return isBesideText && inner.some(isPersonal) && !inner.some(isData) && !inner.some(isStatement) && !isOffer(part)
    ? boilerplate('a form beside the text')
    : undefined;
};

/** The controls that search, filter, sort or page through a list. */
export const listControls: Evidence = (part, { outline }) => {
  const { element, size, prose, images, headings, choices, fields, buttons, links } = part;
  const controls = choices + fields + buttons;
  if (size === 0 || controls === 0 || prose > size / 4 || images > 2 || isData(part)) return undefined;
  const names = namesOf(element, false);
  const isSearch = fields > 0 && size < LONGEST_SEARCH_BOX && names.some((name) => SEARCH_NAME.test(name));
  const name = isSearch ? 'search' : names.find((one) => FILTER_NAME.test(one));
  if (!name || size > LONGEST_SEARCH_BOX + LONGEST_LABEL * (controls + links) || headings > controls) return undefined;
  // The list itself may be named after its filters. Price ranges to tick are no offers.
  const holdsList = outline.within(part).some(isData) || (choices < 3 && isOffer(part));
  // Beside a button to buy, they choose a variant.
  const isInBuyBox = ancestry(part).some((box) => box.size < LONGEST_BUY_BOX && BUY.test(keptText(box)));
  return holdsList || isInBuyBox ? undefined : navigation(`controls named "${name}"`);
};

/** A drop-down list that sorts or pages. One of sizes or colours is content. */
export const sortMenu: Evidence = ({ tag, element: { attrs } }) =>
  tag === 'select' &&
  [attrs?.name, attrs?.id, attrs?.class, attrs?.['aria-label']].some((name) => SORT_NAME.test(name ?? ''))
    ? navigation('sorts or pages a list')
    : undefined;

const isStatement = (part: Part): boolean => part.tag === 'p' && /[.。]$/.test(keptText(part));
const isData = ({ tag }: Part): boolean => /^(table|th|pre|code|article)$/.test(tag);

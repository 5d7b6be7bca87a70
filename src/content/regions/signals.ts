import { PRICE, STOCK } from '../phrases.js';
import { holds, keptText, linkDensity, type Outline, type Part, type Verdict } from './outline.js';
import { APPENDIX_LABEL, IMPRINT } from './stock-phrases.js';
import { LONG_TEXT, MANY_LINKS, MOSTLY_LINKS } from './thresholds.js';
import { CALLOUT_NAMES, namesOf } from './vocabulary.js';

/** What is known of a page before any region is judged. */
export interface Layout {
  readonly outline: Outline;
  readonly headline: Part | undefined;
  readonly main: Part | undefined;
}

/** One kind of evidence against a part. */
export type Evidence = (part: Part, layout: Layout) => Verdict | undefined;

const SUBSTANTIAL_PROSE = 400;
const DATE = /(?<!\d)(19|20)\d\d(?!\d)|\d:\d\d|\bago\b|\d ?(分钟|小时|天)前/;
const FILE = /\.(zip|gz|tgz|dmg|exe|msi|deb|pkg|pdf|docx?|xlsx?|csv)($|\?)/i;

/** Whether a part holds the headline, the main landmark or most of the running text. Only sure evidence drops the last. */
export function isEssential(part: Part, { outline, headline, main }: Layout): boolean {
  return (
    holds(part, headline) ||
    holds(part, main) ||
    part.prose > Math.max((main ?? outline.body).prose / 2, SUBSTANTIAL_PROSE)
  );
}

/** Long prose with few links is content, whatever its class name says. */
export function isRunningText(part: Part): boolean {
  return part.prose > SUBSTANTIAL_PROSE && linkDensity(part) < 0.2;
}

export const navigation = (reason: string): Verdict => ({ kind: 'navigation', reason });
export const boilerplate = (reason: string): Verdict => ({ kind: 'furniture', reason });

/** A note or a warning, by its name or its first word. */
export function isCallout(part: Part): boolean {
  if (CALLOUT_NAMES.has(part.opening?.text.toLowerCase().match(/^\P{L}{0,3}(\p{L}+)\s*(?:[:!：]|$)/u)?.[1] ?? ''))
    return true;
  return linkDensity(part) < MOSTLY_LINKS && namesOf(part.element, false).some((name) => CALLOUT_NAMES.has(name));
}

/** It names a price, or says whether something is in stock. */
export function isOffer(part: Part): boolean {
  const text = keptText(part, 2000);
  return PRICE.test(text) || STOCK.test(text);
}

/** Its links belong to the document, as references and downloads do. */
export function isAppendix(part: Part): boolean {
  const isFile = ({ element, children, links }: Part): boolean =>
    FILE.test(element.attrs?.href ?? '') || (links > 0 && children.slice(0, 10).some(isFile));
  return APPENDIX_LABEL.test(keptText(part, 40)) || (part.links < 20 && isFile(part));
}

export function isWarning({ opening, size }: Part): boolean {
  return size < LONG_TEXT && /^\P{L}{0,3}(warning|caution|danger|deprecated|警告)/iu.test(opening?.text ?? '');
}

/** A small box after the headline that opens with a price and leads to one place at most, as a plan or a buy bar does. */
export function statesOwnPrice(part: Part, { headline }: Layout): boolean {
  const isSmall = part.links <= 1 && part.size <= LONG_TEXT / 2 && part.linked <= part.size / 2;
  if (!headline || part.first < headline.first || !isSmall) return false;
  return PRICE.test(keptText(part, 40)) && !IMPRINT.test(keptText(part));
}

export function isButton({ tag, element }: Part): boolean {
  if (tag === 'button' || element.attrs?.role === 'button') return true;
  return tag === 'a' && namesOf(element, false).some((name) => /^(btn|button|cta)$/.test(name));
}

/** It is a `<time>`, or it names a year, a time of day or an age. */
export function isDated(part: Part): boolean {
  return part.tag === 'time' || DATE.test(keptText(part, LONG_TEXT));
}

/** Many links before the headline. A menu that describes its entries has more plain text than links. */
export function isSiteHeader(part: Part, { headline }: Layout): boolean {
  return headline !== undefined && part.last < headline.first && part.links >= MANY_LINKS && !part.inArticle;
}

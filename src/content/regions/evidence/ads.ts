import { PRICE } from '../../phrases.js';
import { holdsOneLine, keptText, linkDensity, nextSibling, type Verdict } from '../outline.js';
import type { Evidence } from '../signals.js';
import { AD_LABEL, AD_LEAD } from '../stock-phrases.js';
import { AD_HOST } from '../vocabulary.js';

export const LONGEST_AD = 600;

export const advertising = (reason: string): Verdict => ({ kind: 'advertising', reason });

export const adMarkup: Evidence = ({ element: { attrs }, tag, size, children }) => {
  if (!attrs || size > LONGEST_AD) return undefined;
  if (tag === 'a' && /\bsponsored\b/.test(attrs.rel ?? '')) return advertising('sponsored link');
  if (AD_HOST.test(attrs.href ?? attrs.src ?? '')) return advertising('points to an ad host');
  for (const name in attrs) if (/^data-(ad(-|$)|google-query-id)/.test(name)) return advertising('ad slot');
  const alt = tag === 'a' && size === 0 ? children[0]?.element.attrs?.alt : attrs.alt;
  return AD_LABEL.test(attrs['aria-label'] ?? alt ?? '') ? advertising('labelled as an ad') : undefined;
};

/** A line or a small box around a paid link is part of the ad. */
export const adWrapper: Evidence = (part, layout) => {
  if (part.element.inline || part.size > LONGEST_AD / 3 || part.links > 2 || part.headings > 0) return undefined;
  const paid = part.children.find((child) => adMarkup(child, layout));
  const hasOwnPitch =
    part.links === 1 &&
    part.children.some(({ element }) => !element.inline) &&
    part.children.length < 4 &&
    part.tag === 'div';
  if (!paid || (paid.size < part.size / 3 && !hasOwnPitch) || PRICE.test(keptText(part).replace(keptText(paid), '')))
    return undefined;
  return adMarkup(paid, layout);
};

export const adLabel: Evidence = (part) => {
  const { element, heading, opening, size, links, tag, children } = part;
  if (element.inline || heading || !opening || size > LONGEST_AD) return undefined;
  if (holdsOneLine(part) && AD_LEAD.test(keptText(part, 30))) return advertising('labelled as an ad');
  const last = children.at(-1);
  const isTeaser = tag === 'div' && links > 0 && links < 3 && size < LONGEST_AD / 3 && children.length < 4;
  const endsInLabel = isTeaser && last?.links === 0 && last.size < 15 && AD_LABEL.test(keptText(last));
  if (endsInLabel && part.prose === 0) return advertising('labelled as an ad');
  const inner = children.find((child) => child.size > 0);
  if (inner && !inner.element.inline && inner.links > 0 && inner.size < size) return undefined;
  // A section headed "Advertising" is about ads; a small box with a link under that label is one.
  const isBox = size < LONGEST_AD / 2 && !/^(ul|ol|dl|dt|table|tbody|td|th)$/.test(tag) && part.headings < 3;
  const isLabelled =
    isBox &&
    AD_LABEL.test(opening.text) &&
    (links > 0 || !opening.holder.heading || /^advertisement/i.test(opening.text));
  // A label deep in the first child belongs to a slot of its own there.
  return isLabelled && opening.holder.first - part.first <= 2 ? advertising('labelled as an ad') : undefined;
};

/** A label on a line of its own marks the link that follows it. */
export const looseAdLabel: Evidence = (part, { outline }) => {
  if (part.element.inline || part.size > 20 || part.links > 0 || !AD_LABEL.test(part.opening?.text ?? ''))
    return undefined;
  const next = nextSibling(part, outline);
  if (!next || next.links === 0 || next.links > 2 || next.headings > 0) return undefined;
  if (next.size > LONGEST_AD / 3 || (next.size > 0 && linkDensity(next) < 0.5)) return undefined;
  next.verdict = advertising('labelled as an ad');
  return next.verdict;
};

import { keptCounts } from './kept.js';
import { ancestry, holds, holdsOneLine, type Part } from './outline.js';
import type { Layout } from './signals.js';
import { LONG_TEXT } from './thresholds.js';

/** Where a page's main text is. */
export interface MainText {
  /** The innermost part that holds most of that text. */
  readonly holder: Part;
  /** The innermost part that holds the headline as well. */
  readonly container: Part;
  /** The size of its running text; 0 for a page of links, figures or cards. */
  readonly prose: number;
  readonly isSeveralParagraphs: boolean;
}

const MOST = 0.7;
const MOST_WITH_HEADLINE = 0.55;
const A_PARAGRAPH = 40;
const TEXT_ITSELF = /^(p|pre|ul|ol|dl|li|blockquote|h[1-6])$/;

export function findMainText({ outline, headline }: Layout): MainText {
  const kept = keptCounts(outline);
  const { body } = outline;
  const hasProse = kept(body).prose >= A_PARAGRAPH;
  const weight = (part: Part): number => (hasProse ? kept(part).prose : kept(part).size);
  let holder = body;
  for (;;) {
    const share = (child: Part): number => (hasProse && holds(child, headline) ? MOST_WITH_HEADLINE : MOST);
    const next = holder.children.find((child) => weight(child) > 0 && weight(child) >= share(child) * weight(body));
    if (!next || next.element.inline || TEXT_ITSELF.test(next.tag) || (holdsOneLine(next) && next.prose < 1000)) break;
    holder = next;
  }
  const container = ancestry(holder).find((part) => !headline || holds(part, headline)) ?? body;
  const prose = hasProse ? kept(holder).prose : 0;
  const isSeveralParagraphs = prose > LONG_TEXT || holder.children.filter((child) => kept(child).prose > 0).length > 1;
  return { holder, container, prose, isSeveralParagraphs };
}

/** The kept siblings of a part and of its ancestors. Each comes with the ancestor that it is a sibling of. */
export function* around(inner: Part): Generator<[part: Part, branch: Part]> {
  for (const branch of ancestry(inner))
    for (const part of branch.parent?.children ?? []) if (part !== branch && !part.verdict) yield [part, branch];
}

import { keptCounts } from './kept.js';
import { holds, holdsOneLine, lineage, type Part } from './outline.js';
import { LONG_TEXT, type Scene } from './scene.js';

/** Where a page's own text stands. */
export interface Core {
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

export function findCore({ outline, headline }: Scene): Core {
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
  const container = lineage(holder).find((part) => !headline || holds(part, headline)) ?? body;
  const prose = hasProse ? kept(holder).prose : 0;
  const isSeveralParagraphs = prose > LONG_TEXT || holder.children.filter((child) => kept(child).prose > 0).length > 1;
  return { holder, container, prose, isSeveralParagraphs };
}

/** What stands around a part: its siblings and those of its ancestors, each with the branch that it stands beside. */
export function* around(inner: Part): Generator<[part: Part, branch: Part]> {
  for (const branch of lineage(inner))
    for (const part of branch.parent?.children ?? []) if (part !== branch && !part.verdict) yield [part, branch];
}

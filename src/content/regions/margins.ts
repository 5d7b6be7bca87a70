import type { TemplateCandidate } from '../../model/block.js';
import { hashOf } from '../../model/hash.js';
import { around, type Core } from './core.js';
import { keptCounts } from './kept.js';
import { holds, keptText, lineage, type Part } from './outline.js';
import { isCallout, isOffer, type Scene } from './scene.js';

const MOST_MARGINS = 40;

/** What is kept around the page's own text. An offer or a warning is never a margin, however many pages share it. */
export function findMargins({ outline, headline }: Scene, { container }: Core): Map<Part, TemplateCandidate> {
  const margins = new Map<Part, TemplateCandidate>();
  if (!headline) return margins;
  const kept = keptCounts(outline);
  const depths = new Map(
    lineage(container)
      .reverse()
      .map((part, depth) => [part, depth]),
  );
  for (const [part, branch] of around(container)) {
    const { size, links } = kept(part);
    if (margins.size >= MOST_MARGINS) break;
    if (size === 0 || part.element.inline || holds(part, headline) || ((part.inMain || part.inArticle) && links === 0))
      continue;
    if (isOffer(part) || isCallout(part)) continue;
    const siblings = (part.parent as Part).children.filter((sibling) => sibling.size > 0);
    const fromEdge =
      part.first < branch.first ? `+${siblings.indexOf(part)}` : `-${siblings.length - 1 - siblings.indexOf(part)}`;
    margins.set(part, { place: `${depths.get(branch)}${fromEdge}${part.tag}`, hash: hashOf(keptText(part)) });
  }
  return margins;
}

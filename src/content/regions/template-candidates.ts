import type { TemplateCandidate } from '../../model/block.js';
import { hashOf } from '../../model/hash.js';
import { keptCounts } from './kept.js';
import { around, type MainText } from './main-text.js';
import { ancestry, holds, keptText, type Part } from './outline.js';
import { isCallout, isOffer, type Layout } from './signals.js';

const MOST_CANDIDATES = 40;

/** Finds the kept regions around the main text. Offers and warnings are left out, since they matter even if repeated. */
export function findTemplateCandidates(
  { outline, headline }: Layout,
  { container }: MainText,
): Map<Part, TemplateCandidate> {
  const candidates = new Map<Part, TemplateCandidate>();
  if (!headline) return candidates;
  const kept = keptCounts(outline);
  const depths = new Map(
    ancestry(container)
      .reverse()
      .map((part, depth) => [part, depth]),
  );
  for (const [part, branch] of around(container)) {
    const { size, links } = kept(part);
    if (candidates.size >= MOST_CANDIDATES) break;
    if (size === 0 || part.element.inline || holds(part, headline) || ((part.inMain || part.inArticle) && links === 0))
      continue;
    if (isOffer(part) || isCallout(part)) continue;
    const siblings = (part.parent as Part).children.filter((sibling) => sibling.size > 0);
    const fromEdge =
      part.first < branch.first ? `+${siblings.indexOf(part)}` : `-${siblings.length - 1 - siblings.indexOf(part)}`;
    candidates.set(part, { place: `${depths.get(branch)}${fromEdge}${part.tag}`, hash: hashOf(keptText(part)) });
  }
  return candidates;
}

import type { TemplateCandidate } from '../../model/block.js';
import type { Region } from '../../model/region.js';
import { PlaceSelectors } from '../rules/place-selector.js';
import { keptCounts } from './kept.js';
import { boxOf } from './locate.js';
import { ancestry, holds, keptText, ownSize, type Part, type Verdict } from './outline.js';
import type { Regions } from './regions.js';

const EXCERPT = 80;
const OUTSIDE: Verdict = { kind: 'furniture', reason: 'outside the content rule' };
const TEMPLATE: Verdict = { kind: 'furniture', reason: 'repeats across the site' };
/** Content is listed as one region unless more than this much of it is dropped. */
const MOST_DROPPED = 0.25;

/** The kept and the dropped regions in document order. A dropped one may lie within a kept one. */
export function describeRegions(
  { outline, roots, candidates, headline, byRule }: Regions,
  judged: readonly TemplateCandidate[],
): Region[] {
  const template = new Set(judged.filter(({ isTemplate }) => isTemplate).map(({ place }) => place));
  for (const [part, { place }] of candidates) if (template.has(place)) part.verdict = TEMPLATE;
  // Programs may run these selectors in a browser, which knows no labels.
  const selectors = new PlaceSelectors(outline, () => false);
  const counts = keptCounts(outline);
  const regions: Region[] = [];
  const chosen = new Set(roots);
  const aroundRoots = new Set(roots.flatMap(ancestry));
  const add = (part: Part, { kind, reason }: Pick<Region, 'kind' | 'reason'>): void => {
    const text = keptText(part);
    if (text === '' && part.images === 0 && kind !== 'advertising') return;
    const excerpt = text.length > EXCERPT ? `${text.slice(0, EXCERPT).replace(/[\ud800-\udbff]$/, '')}…` : text;
    regions.push({
      kind,
      reason,
      selector: selectors.of(part),
      box: boxOf(part),
      characters: text.length,
      text: excerpt,
    });
  };
  const reasonToKeep = (part: Part): string => {
    if (byRule) return 'content rule';
    if (holds(part, headline)) return 'holds the headline';
    return part.prose > part.size / 2 ? 'running text' : 'nothing speaks against it';
  };
  const visit = (part: Part, isListed: boolean): void => {
    const verdict = part.verdict ?? (byRule && !isListed && !aroundRoots.has(part) ? OUTSIDE : undefined);
    if (verdict) {
      add(part, verdict);
      return;
    }
    const kept = counts(part).size;
    const hasOwnText = ownSize(part) > 0;
    const isWrapper = part.children.some(
      (child) => !child.element.inline && counts(child).size === kept && !child.verdict,
    );
    const isWhole = hasOwnText || (!isWrapper && part.parent !== undefined && kept >= (1 - MOST_DROPPED) * part.size);
    const isRegion = !isListed && kept > 0 && (byRule ? chosen.has(part) : isWhole);
    if (isRegion) add(part, { kind: 'content', reason: reasonToKeep(part) });
    for (const child of part.children) visit(child, isListed || isRegion);
  };
  visit(outline.body, false);
  return regions;
}

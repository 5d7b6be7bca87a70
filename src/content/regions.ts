import type { Settings } from '../model/settings.js';
import type { SnapshotElement } from '../model/snapshot.js';
import { EVIDENCE, type Verdict } from './evidence.js';
import { isFurniture, Outline } from './outline.js';
import { select } from './selectors.js';
import { findAll, visibleChildren } from './tree.js';

export type Rules = Pick<Settings, 'content' | 'ignore'>;

export interface Regions {
  /** The content is what stands under these, less what is dropped. */
  readonly roots: readonly SnapshotElement[];
  readonly dropped: ReadonlyMap<SnapshotElement, Verdict>;
}

/** Class names in these mark up syntax and data, and say nothing of the page's layout. */
const VERBATIM = new Set(['pre', 'code']);
const SUBSTANTIAL_PROSE = 400;

/**
 * Starts from the whole page and drops only what evidence speaks against, because lost content is worse than kept clutter.
 * A content rule that matches replaces that judgement; one that matches nothing leaves it in force.
 */
export function findRegions(body: SnapshotElement, rules: Rules): Regions {
  const dropped = new Map<SnapshotElement, Verdict>();
  for (const element of select(body, rules.ignore)) dropped.set(element, { kind: 'furniture', reason: 'ignore rule' });

  const wanted = select(body, rules.content);
  const chosen = wanted.has(body) ? [body] : findAll(body, (element) => wanted.has(element));
  if (chosen.length > 0) return { roots: chosen, dropped };

  const outline = new Outline(body);
  const { main, headline } = outline;
  const pageProse = outline.of(main ?? body).prose;
  const holdsTheContent = (element: SnapshotElement): boolean =>
    outline.aroundHeadline.has(element) ||
    (outline.of(element).prose > Math.max(pageProse / 2, SUBSTANTIAL_PROSE) && !isFurniture(element));

  const judge = (parent: SnapshotElement): void => {
    for (const element of visibleChildren(parent)) {
      if (dropped.has(element) || VERBATIM.has(element.tag)) continue;
      const verdict = holdsTheContent(element) ? undefined : firstVerdict(element, outline);
      if (verdict) dropped.set(element, verdict);
      else judge(element);
    }
  };
  judge(main ?? body);
  if (!main) return { roots: [body], dropped };
  const isHeadlineOutside =
    headline && !outline.aroundHeadline.has(main) && !outline.lineage(headline).some((outer) => dropped.has(outer));
  return { roots: isHeadlineOutside ? [headline, main] : [main], dropped };
}

function firstVerdict(element: SnapshotElement, outline: Outline): Verdict | undefined {
  for (const evidence of EVIDENCE) {
    const verdict = evidence(element, outline);
    if (verdict) return verdict;
  }
  return undefined;
}

const SATURATION = 0.5;

/**
 * The weight that a rate earns, given in changes a period. Freshness is greatest when visits follow the rate's square
 * root, and fall behind that for pages that no budget can keep fresh (Cho and Garcia-Molina's optimum).
 */
export function claimOf(changesPerPeriod: number): number {
  const root = Math.sqrt(changesPerPeriod);
  return root / (1 + SATURATION * root);
}

import type { PageRules } from '../../model/rules.js';
import type { Snapshot } from '../../model/snapshot.js';
import { diffContents } from '../compare/diff.js';
import { extract } from '../extract.js';

/**
 * New rules start from the page as it was last seen, so that they never report what the old ones let pass.
 * The exception is a difference that they find too small as well, which must go on adding up.
 */
export function keepsBaseline(baseline: Snapshot, lastSeen: Snapshot, rules: PageRules): boolean {
  if (rules.leastWords === 0 && rules.leastShare === 0) return false;
  const { size, share } = diffContents(extract(baseline, rules), extract(lastSeen, rules), rules.ignoreText);
  return size > 0 && (size < rules.leastWords || share < rules.leastShare);
}

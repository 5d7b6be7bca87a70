import { isSameContent } from '../content/compare.js';
import { differsBeyondNoise } from '../content/noise.js';
import type { Content } from '../model/block.js';
import { type Failure, failure } from '../model/failure.js';
import type { ContentReading, Reading } from './reading.js';

export interface Finding {
  readonly kind: 'finding';
  readonly reading: Reading;
  /** The reading has content, and it is that of the latest version. */
  readonly isUnchanged: boolean;
}

const INCONSISTENT = failure('the page answers differently from one load to the next', 'page');

/**
 * Believes a difference from the stored version only if it holds still: a second load must show it too,
 * and if those two differ, a third tells an edit from what differs at every load.
 */
export async function confirm(
  { url, stored }: { url: string; stored: Content },
  first: Reading,
  loadAgain: () => Promise<Reading | Failure>,
): Promise<Finding | Failure> {
  const isHere = (reading: Reading): reading is ContentReading =>
    reading.kind === 'content' && reading.address.url === url;
  const agree = (a: Content, b: Content): boolean => isSameContent(a.blocks, b.blocks);
  const found = (reading: Reading, isUnchanged: boolean): Finding => ({ kind: 'finding', reading, isUnchanged });

  if (isHere(first) && agree(first.content, stored)) return found(first, true);
  const second = await loadAgain();
  if (second.kind === 'failure') return second;
  if (isHere(second) && agree(second.content, stored)) return found(second, true);
  if (!isHere(first) || !isHere(second)) {
    return first.kind === second.kind && !isHere(first) && !isHere(second) ? found(second, false) : INCONSISTENT;
  }
  if (agree(first.content, second.content)) return found(second, false);

  const third = await loadAgain();
  if (third.kind === 'failure') return third;
  if (!isHere(third)) return INCONSISTENT;
  const loads = [first.content.blocks, second.content.blocks, third.content.blocks] as const;
  return found(third, !differsBeyondNoise(stored.blocks, loads));
}

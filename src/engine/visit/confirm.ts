import { type Failure, failure } from '../../model/failure.js';
import type { Via } from '../../model/page.js';
import type { ContentReading, Reading } from '../../reading/extracted.js';
import type { Doubt, Judgement } from '../../reading/version-comparer.js';
import type { StoredInputs } from '../../store/page-inputs.js';

export interface Finding {
  readonly kind: 'finding';
  readonly reading: Reading;
  /** For a page that had content, and still has. */
  readonly judgement?: Judgement;
  /** It takes the place of a version that a route drew, and that is in doubt. */
  readonly isRedone?: boolean;
  /** What the visit has shown of the page's inputs. */
  readonly verdict?: Pick<StoredInputs, 'unexplained' | 'restsFor'>;
}

/** The page is as it was, in whatever state that is. */
export interface Unchanged {
  readonly kind: 'unchanged';
  readonly via: Via;
}

export interface Confirming {
  judge(loads: readonly ContentReading[]): Judgement | Doubt | Failure;
  /** Waits so many milliseconds first. */
  loadAgain(pause: number): Promise<Reading | Failure>;
}

const INCONSISTENT = failure('the page answers differently from one load to the next', 'page');
const TICK = 1000;

/** Loads a stored page until its loads are enough to judge it by. That it has gone or moved takes two. */
export async function confirm(
  url: string,
  first: Reading,
  { judge, loadAgain }: Confirming,
): Promise<Finding | Failure> {
  const isHere = (reading: Reading): reading is ContentReading =>
    reading.kind === 'content' && reading.address.url === url;
  let reading = isHere(first) ? first : await loadAgain(0);
  if (reading.kind !== 'failure' && !isHere(reading))
    return reading.kind === first.kind ? { kind: 'finding', reading } : INCONSISTENT;

  const loads: ContentReading[] = [];
  while (reading.kind !== 'failure') {
    if (!isHere(reading)) return INCONSISTENT;
    loads.push(reading);
    const judgement = judge(loads);
    if (judgement.kind === 'failure') return judgement;
    if (judgement.kind === 'judgement') return { kind: 'finding', reading, judgement };
    reading = await loadAgain(judgement.mayBeClock ? TICK : 0);
  }
  return reading;
}

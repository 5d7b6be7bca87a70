import type { Diff, Ignored, IgnoredDifference, Noise } from '../../model/change.js';
import { calmed, weighReturn } from './flapping.js';
import { ignoredHunks, sampleOf } from './ignored.js';
import type { Weighing } from './weigh.js';

/** `hasSetAside` is true if blocks were left out which both snapshots show, but only one counts as content. */
type Verdict = Exclude<Weighing, { verdict: 'unsure' }> & { readonly hasSetAside?: true };

interface Conclusion {
  /** Set if the page has changed. */
  readonly diff?: Diff;
  readonly ignored?: Ignored | undefined;
  readonly isExact?: boolean;
  readonly noise: Noise;
}

/** Holds one visit's verdict against what earlier visits learned. Says what to report, and what to remember. */
export function conclude(verdict: Verdict, known: Noise, now: number): Conclusion {
  const { unsteady, counters, passedOver } = verdict;
  const noting = (differences: readonly IgnoredDifference[]): Noise['lastIgnored'] =>
    differences.length > 0 ? { at: now, differences: sampleOf(differences) } : known.lastIgnored;
  const noise = { unsteady, ...(counters.length > 0 && { counters }), lastIgnored: noting(passedOver) };
  if (verdict.verdict === 'same') {
    const { ignored, hasSetAside } = verdict;
    const isExact = !hasSetAside && ignored !== 'noise' && ignored !== 'small';
    return { ignored, isExact, noise: { ...noise, streak: calmed(known.streak) } };
  }
  const { diff, isReturn } = verdict;
  if (!isReturn) return { diff, noise };
  const { isFlap, ...swing } = weighReturn(diff, known);
  if (!isFlap) return { diff, noise: { ...noise, ...swing } };
  const lastIgnored = noting([...ignoredHunks('flapping', diff), ...passedOver]);
  return { ignored: 'flapping', noise: { ...known, ...swing, lastIgnored } };
}

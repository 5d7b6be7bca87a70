import type { Failure } from '../model/failure.js';
import type { Via } from '../model/page.js';
import type { Fetched, Finding } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';

/** One way to find out what a page is now. A fetcher never calls another, and stores no page, version or change. */
export interface Fetcher {
  readonly via: Via;
  /** Gives what a fresh render would give, or declines. A site's fault is returned as a `Failure`. It rejects if the visit's signal fires. */
  fetch(visit: Visit): Promise<Fetched | Declined>;
}

/** A fetcher cannot vouch for the page, and leaves it to the next one. */
export interface Declined {
  readonly kind: 'declined';
  readonly reason: string;
  /** The remaining shortcuts are skipped, so the page is rendered. */
  readonly needsRender?: boolean;
  /** One later shortcut that is skipped. */
  readonly rulesOut?: Via | undefined;
  /** Gets what the visit goes on to find, before that is recorded. A shortcut checks itself against a render this way. */
  learn?(finding: Finding): Promise<Finding | Failure>;
}

export function declined(reason: string, more: Pick<Declined, 'needsRender' | 'rulesOut' | 'learn'> = {}): Declined {
  return { kind: 'declined', reason, ...more };
}

/** Declines, and has the reason kept with the inputs of the load that follows. */
export function banned(revalidationBan: NonNullable<Finding['revalidationBan']>): Declined {
  return declined(`it ${revalidationBan.unexplained}`, { learn: async (finding) => ({ ...finding, revalidationBan }) });
}

/** Asks the fetchers in order. The last one renders, and never declines. */
export async function firstAccepted(
  fetchers: readonly Fetcher[],
  visit: Visit,
): Promise<{ fetched: Fetched; declines: Declined[] }> {
  const declines: Declined[] = [];
  for (const fetcher of fetchers) {
    const needsRender = !visit.isFirstTry || visit.replacesVersion || declines.some((one) => one.needsRender);
    if ((needsRender && fetcher.via !== 'render') || declines.some((one) => one.rulesOut === fetcher.via)) continue;
    const fetched = await fetcher.fetch(visit);
    if (fetched.kind !== 'declined') return { fetched, declines };
    declines.push(fetched);
  }
  throw new Error(`Every fetcher declined: ${declines.map(({ reason }) => reason).join('; ')}.`);
}

/** Shows a finding to the fetchers that declined. */
export async function teach(declines: readonly Declined[], found: Finding | Failure): Promise<Finding | Failure> {
  let finding = found;
  for (const { learn } of declines) if (learn && finding.kind === 'finding') finding = await learn(finding);
  return finding;
}

import type { Clock } from '../../model/clock.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../model/duration.js';
import type { Failure } from '../../model/failure.js';
import type { Inputs } from '../../model/inputs.js';
import type { Extractor } from '../../reading/extractor.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import type { Visit } from '../../visit/visit.js';
import type { PageLoader } from '../page-loader.js';

/** It moves every field of a date. */
const CLOCK_SHIFT = 400 * DAY + 5 * HOUR + 17 * MINUTE + 23 * SECOND;

/** A page whose scripts read the clock can change while its inputs do not. This finds out whether it does. */
export class ClockCheck {
  constructor(
    private readonly store: Tables<'lessons'>,
    private readonly loader: PageLoader,
    private readonly extractor: Extractor,
    private readonly comparer: VersionComparer,
    private readonly clock: Clock,
  ) {}

  /** The places in a page's scripts that read the clock, and are not yet known to be harmless. */
  untestedReads({ state, hostId }: PageRow, { clockReads = [] }: Inputs): string[] {
    return state === 'ok' ? clockReads.filter((place) => !this.store.lessons.has(hostId, 'clock', place)) : [];
  }

  /** Whether the page shows its stored content with its clock set far ahead. A failure concerns its host. */
  async test(visit: Visit, reads: readonly string[]): Promise<boolean | Failure> {
    const load = await this.extractor.extract(await this.loader.load(visit, { clockShift: CLOCK_SHIFT }), visit);
    if (load.kind === 'failure' && load.retry === 'host') return load;
    if (!(await this.comparer.equalsStored(visit, load))) return false;
    for (const place of reads) this.store.lessons.set(visit.page.hostId, 'clock', place, this.clock.now());
    return true;
  }
}

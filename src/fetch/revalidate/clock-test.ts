import type { Clock } from '../../model/clock.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../model/duration.js';
import type { Failure } from '../../model/failure.js';
import type { Inputs } from '../../model/inputs.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import { endpointOf } from '../../site/endpoints.js';
import type { Tables } from '../../store/store.js';
import type { Visit } from '../../visit/visit.js';
import type { PageLoader } from '../page-loader.js';

/** It moves every field of a date. */
const CLOCK_SHIFT = 400 * DAY + 5 * HOUR + 17 * MINUTE + 23 * SECOND;

/** A page whose scripts read the clock can change while its inputs do not. A load with the clock set far ahead tells. */
export class ClockTest {
  constructor(
    private readonly deps: { store: Tables<'lessons'>; loader: PageLoader; comparer: VersionComparer; clock: Clock },
  ) {}

  /** The places in a page's scripts that read the clock, and are not yet known to be harmless. */
  untested({ page: { state, hostId } }: Visit, { clockReads = [] }: Inputs): string[] {
    return state === 'ok' ? clockReads.filter((place) => !this.deps.store.lessons.has(hostId, 'clock', place)) : [];
  }

  /** Returns what the clock does to the page, as the end of the sentence "It …", or undefined if it does nothing. */
  async run(visit: Visit, inputs: Inputs): Promise<string | Failure | undefined> {
    const { store, loader, comparer, clock } = this.deps;
    const { url, hostId } = visit.page;
    const allowedWrites = inputs.replies
      .filter(({ body }) => body !== undefined)
      .map((one) => `${one.url} ${one.body}`);
    const load = await loader.loadAndExtract(visit, { clockShift: CLOCK_SHIFT, allowedWrites });
    if (load.kind === 'failure' && load.retry === 'host') return load;
    if (load.kind === 'failure' || !(await comparer.equalsStored(visit, load)))
      return 'shows other content when the clock is set ahead';

    const [before, after] = [inputs, load.inputs].map(
      (one) => new Set(one?.replies.map((input) => endpointOf(input, url))),
    );
    const only = (these = new Set<string>(), those = new Set<string>()): string[] =>
      [...these].filter((endpoint) => !those.has(endpoint)).map((endpoint) => endpoint.replace(/\d+/g, '0'));
    const dropped = new Set(only(before, after));
    if (only(after, before).some((endpoint) => dropped.has(endpoint)))
      return 'asks for other data when the clock is set ahead';
    for (const place of this.untested(visit, inputs)) store.lessons.set(hostId, 'clock', place, clock.now());
    return undefined;
  }
}

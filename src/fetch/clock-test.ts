import type { Clock } from '../model/clock.js';
import { DAY, HOUR, MINUTE, SECOND } from '../model/duration.js';
import type { Inputs } from '../model/inputs.js';
import type { VersionComparer } from '../reading/version-comparer.js';
import { endpointOf } from '../site/endpoints.js';
import type { Tables } from '../store/store.js';
import type { Fetched } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';
import { banned, type Declined } from './fetcher.js';
import { HostQueue } from './host-queue.js';
import type { PageLoader } from './page-loader.js';

type Answer = Fetched | Declined;

/** It moves every field of a date. */
const CLOCK_SHIFT = 400 * DAY + 5 * HOUR + 17 * MINUTE + 23 * SECOND;
/** A page that has failed is rendered so many times before it is tested again. */
const BANNED_RENDERS = 100;

const failed = (effect: string): Declined => ({
  ...banned({ unexplained: `${effect} when the clock is set ahead`, restsFor: BANNED_RENDERS }),
  needsRender: true,
});

/** A page whose scripts read the clock can change while its inputs do not. A load with the clock set far ahead tells. */
export class ClockTest {
  readonly #queue = new HostQueue();

  constructor(
    private readonly deps: { store: Tables<'lessons'>; loader: PageLoader; comparer: VersionComparer; clock: Clock },
  ) {}

  /** Undefined if all the places where the page's scripts read the clock are known to be harmless. */
  async run(visit: Visit, inputs: Inputs): Promise<Answer | undefined> {
    if (this.#untested(visit, inputs).length === 0) return undefined;
    // Another page may have tested the same scripts meanwhile.
    return this.#queue.run(visit, async () =>
      this.#untested(visit, inputs).length > 0 ? this.#test(visit, inputs) : undefined,
    );
  }

  #untested({ page: { state, hostId } }: Visit, { clockReads = [] }: Inputs): string[] {
    return state === 'ok' ? clockReads.filter((place) => !this.deps.store.lessons.has(hostId, 'clock', place)) : [];
  }

  async #test(visit: Visit, inputs: Inputs): Promise<Answer> {
    const { store, loader, comparer, clock } = this.deps;
    const { url, hostId } = visit.page;
    const allowedWrites = inputs.replies
      .filter(({ body }) => body !== undefined)
      .map((one) => `${one.url} ${one.body}`);
    const load = await loader.loadAndExtract(visit, { clockShift: CLOCK_SHIFT, allowedWrites });
    if (load.kind === 'failure' && load.retry === 'host') return load;
    if (load.kind === 'failure' || !(await comparer.equalsStored(visit, load))) return failed('shows other content');

    // A request that has the date in it may be answered alike for both days, and otherwise tomorrow.
    const [before, after] = [inputs, load.inputs].map(
      (one) => new Set(one?.replies.map((input) => endpointOf(input, url))),
    );
    const only = (these = new Set<string>(), those = new Set<string>()): string[] =>
      [...these].filter((endpoint) => !those.has(endpoint)).map((endpoint) => endpoint.replace(/\d+/g, '0'));
    const dropped = new Set(only(before, after));
    if (only(after, before).some((endpoint) => dropped.has(endpoint))) return failed('asks for other data');
    for (const place of this.#untested(visit, inputs)) store.lessons.set(hostId, 'clock', place, clock.now());
    return { kind: 'unchanged', via: 'render' };
  }
}

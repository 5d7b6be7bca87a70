import { TIME_IN_DOUBT } from '../fetch/bans.js';
import type { Turn } from '../frontier/throttle.js';
import type { Clock } from '../model/clock.js';
import type { VisitEvent } from '../model/events.js';
import type { PageId } from '../model/page.js';
import type { Tables } from '../store/store.js';
import type { Visits } from '../visit/visit.js';
import type { Debugging } from './run/debugging.js';
import { type Stages, visitPage } from './visit-page.js';

/** What the crawl loop does with a leased page: it makes one visit of it, and emits what was committed. */
export class PageHandler {
  constructor(
    private readonly deps: {
      store: Tables<'pages' | 'inputs'>;
      visits: Visits;
      stages: Stages;
      debugging: Debugging;
      clock: Clock;
      emit(event: VisitEvent): void;
    },
  ) {}

  /** Skips a page that is not worth a visit. Returns whether it did. */
  dismiss(id: PageId): boolean {
    const { store, stages } = this.deps;
    const page = store.pages.get(id);
    const skip = stages.screening.worthless(page);
    if (skip) stages.recording.skip(page, skip);
    return skip !== undefined;
  }

  /** Returns the time of another try, or undefined when the page is done. */
  async handle(id: PageId, turn: Turn): Promise<number | undefined> {
    const { store, visits, stages, debugging, clock, emit } = this.deps;
    const page = store.pages.get(id);
    const attempt = {
      isFirstTry: stages.recording.isFirstTry(page),
      isLastTry: stages.recording.isLastTry(page),
      replacesVersion: page.state === 'ok' && store.inputs.isInDoubt(id, clock.now() - TIME_IN_DOUBT),
    };
    // The visit gives a bare failure if it ran out of time, or if a stage threw a `PageError`.
    const ending = await visits.run(page, (visit) => visitPage(visit, stages), attempt, turn);
    const conclusion = 'kind' in ending ? await stages.recording.retryOrFail(page, ending) : ending;
    const { retryAt, events = [], result } = conclusion;
    for (const event of events) emit(event);
    if (result) await debugging.after(page, result, events.at(-1));
    return retryAt;
  }
}

import type { Frontier } from '../frontier/frontier.js';
import type { Turn } from '../frontier/throttle.js';
import type { Clock } from '../model/clock.js';
import type { VisitEvent } from '../model/events.js';
import type { PageId } from '../model/page.js';
import type { LiveWatches } from '../settings/live-watches.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { TIME_IN_DOUBT } from '../visit/shortcut-bans.js';
import type { Visits } from '../visit/visit.js';
import type { Debugging } from './run/debugging.js';
import type { WatchGate } from './run/watch-gate.js';
import { type Stages, visitPage } from './visit-page.js';

/** What the crawl loop does with a leased page: it makes one visit of it, and emits what was committed. */
export class PageHandler {
  constructor(
    private readonly deps: {
      store: Tables<'pages' | 'inputs'>;
      watches: LiveWatches;
      gate: WatchGate;
      frontier: Frontier;
      visits: Visits;
      stages: Stages;
      debugging: Debugging;
      clock: Clock;
      emit(event: VisitEvent): void;
    },
  ) {}

  /** Passes over a page that no watch wants now, and skips one that is not worth a visit. Returns whether it did either. */
  dismiss(id: PageId): boolean {
    const { store, gate, frontier, stages } = this.deps;
    // It may have been deleted with its watch.
    const page: PageRow | undefined = store.pages.get(id);
    if (!page || !gate.admit(page)) {
      stages.recording.forget(id);
      return true;
    }
    const skip = stages.screening.reasonToSkip(page);
    if (!skip) return false;
    stages.recording.skip(page, skip);
    gate.release(id, frontier);
    return true;
  }

  /** Returns the time of another try, or undefined when the page is done. */
  handle(id: PageId, turn: Turn): Promise<number | undefined> {
    const { gate, frontier } = this.deps;
    return this.#visit(id, turn).finally(() => gate.release(id, frontier));
  }

  async #visit(id: PageId, turn: Turn): Promise<number | undefined> {
    const { store, watches, visits, stages, debugging, clock, emit } = this.deps;
    const page = store.pages.get(id);
    const attempt = {
      isFirstTry: stages.recording.isFirstTry(page),
      isLastTry: stages.recording.isLastTry(page),
      replacesVersion: page.state === 'ok' && store.inputs.isInDoubt(id, clock.now() - TIME_IN_DOUBT),
    };
    // The visit gives a bare failure if it ran out of time, or if a stage threw a `PageError`.
    const ending = await visits.run(page, (visit) => visitPage(visit, stages), attempt, turn);
    // Pausing or removing a watch cuts its visits short. That is no failure of the page, which goes back in line.
    if ('kind' in ending && !watches.isServed(store.pages.get(id))) return 0;
    const conclusion = 'kind' in ending ? await stages.recording.retryOrFail(page, ending) : ending;
    const { retryAt, events = [], result } = conclusion;
    for (const event of events) emit(event);
    if (result) await debugging.after(page, result, events.at(-1));
    return retryAt;
  }
}

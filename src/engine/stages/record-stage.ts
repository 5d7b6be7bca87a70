import type { FlakyHosts } from '../../hosts/flaky-hosts.js';
import type { HostHealth } from '../../hosts/host-health.js';
import type { SiteHealth } from '../../hosts/site-health.js';
import type { Clock } from '../../model/clock.js';
import type { VisitEvent } from '../../model/events.js';
import { type Failure, failure } from '../../model/failure.js';
import { type HostId, type PageId, SKIP_REASONS } from '../../model/page.js';
import type { Recorder } from '../../record/recorder.js';
import type { PageRow } from '../../store/pages.js';
import { type Finding, isContentAt, type Postponed, type Skip, type Unchanged } from '../../visit/results.js';
import type { Visit } from '../../visit/visit.js';
import type { EmptiedCheck } from './emptied-check.js';
import type { SignInCheck } from './sign-in-check.js';

/** The pause before the second try, and before each later one. */
const [FIRST_PAUSE, LATER_PAUSE] = [1000, 3000];
/** So many interruptions use up none of a page's tries. The limit ends a page that crashes every tab. */
const MOST_INTERRUPTIONS = 5;

/** How a page's tries have gone so far. */
interface Tries {
  readonly hostId: HostId;
  readonly failures: number;
  /** The tries at which the server said when to come back, or the browser died under the page. */
  readonly interruptions: number;
}

function failureOf({ skipReason }: Skip): Failure {
  return failure(SKIP_REASONS[skipReason], 'never', skipReason === 'robots' ? 'blocked' : undefined);
}

/** How a try has ended. */
export interface Conclusion {
  /** Set if the page goes back to the frontier. Zero is as soon as its host is ready. */
  readonly retryAt?: number;
  /** Of what has been committed. */
  readonly events?: readonly VisitEvent[];
  /** What the try found, if it got past its screening. */
  readonly result?: Finding | Unchanged | Failure;
}

/** The record stage: stores what a try found, or says when to try again. */
export class RecordStage {
  /** The pages that have been tried, and have gone back to the frontier. */
  readonly #unfinished = new Map<PageId, Tries>();

  constructor(
    private readonly recorder: Recorder,
    private readonly flakyHosts: FlakyHosts,
    private readonly health: HostHealth,
    private readonly signIns: SignInCheck,
    private readonly emptied: EmptiedCheck,
    private readonly sites: SiteHealth,
    private readonly clock: Clock,
  ) {}

  isFirstTry(page: PageRow): boolean {
    const { failures, interruptions } = this.#triesOf(page);
    return failures + interruptions === 0;
  }

  isLastTry(page: PageRow): boolean {
    return this.#triesOf(page).failures + 1 >= this.flakyHosts.triesOn(page.hostId);
  }

  skip(page: PageRow, skip: Skip): Conclusion {
    this.recorder.skipped(page.id, skip);
    if (page.isSeed) this.sites.sawFailure(page, failureOf(skip));
    return this.#finish(page, []);
  }

  /** Takes a page that was not requested. One that was stored before keeps its version. */
  refuse(page: PageRow, refusal: Skip | Postponed | Failure): Conclusion {
    if (refusal.kind === 'postponed') return refusal.until ? { retryAt: refusal.until } : this.#waitForHost(page);
    if (refusal.kind === 'skip' && page.state === 'queued') return this.skip(page, refusal);
    return { events: this.#fail(page, refusal.kind === 'skip' ? failureOf(refusal) : refusal).events };
  }

  /** The page will not be tried again in this run, because its watches are paused or gone. */
  forget(page: PageId): void {
    this.#unfinished.delete(page);
  }

  async record(visit: Visit, result: Finding | Unchanged | Failure): Promise<Conclusion> {
    const { page } = visit;
    const shown = result.kind === 'finding' ? result.extracted : result;
    const expiry = shown.kind !== 'unchanged' && (await visit.deadline.excluding(this.signIns.expiry(page, shown)));
    if (expiry) return this.health.isGivenUp(page.hostId) ? this.#waitForHost(page, result) : this.#fail(page, expiry);
    if (result.kind === 'failure') return this.retryOrFail(page, result);

    const hasContent = result.kind === 'unchanged' ? page.state === 'ok' : isContentAt(page.url, shown);
    this.health.answered(page, hasContent ? page.requestUrl : undefined);
    this.signIns.succeeded(page);
    if (this.#triesOf(page).failures > 0 && !this.isLastTry(page)) this.flakyHosts.recovered(page.hostId);
    const held =
      result.kind === 'finding' && (await visit.deadline.excluding(this.emptied.hold(page, result.extracted)));
    if (held) return this.#fail(page, held);
    const { recorder } = this;
    const events = await (result.kind === 'finding'
      ? recorder.found(visit, result)
      : recorder.unchanged(page.id, result));
    return this.#finish(page, events, result);
  }

  async retryOrFail(page: PageRow, result: Failure): Promise<Conclusion> {
    if ((await this.health.blame(page, result)) === 'host') return this.#waitForHost(page, result);
    const tries = this.#triesOf(page);
    const isInterruption = result.retryAfter !== undefined || result.fault === 'browser';
    const isSpent = isInterruption ? tries.interruptions >= MOST_INTERRUPTIONS : this.isLastTry(page);
    if (result.retry === 'never' || isSpent) return this.#fail(page, result);
    const count = isInterruption ? 'interruptions' : 'failures';
    this.#unfinished.set(page.id, { ...tries, [count]: tries[count] + 1 });
    return { retryAt: this.clock.now() + (isInterruption || tries.failures === 0 ? FIRST_PAUSE : LATER_PAUSE), result };
  }

  /** Reports the pages that were tried on hosts which are now given up. They stay queued or due. */
  strand(): VisitEvent[] {
    return [...this.#unfinished].flatMap(([id, { hostId }]) => {
      const trouble = this.health.givenUp.get(hostId);
      if (!trouble) return [];
      this.#unfinished.delete(id);
      return this.recorder.stranded(id, trouble.reason);
    });
  }

  /** Waiting for its host uses up none of a page's tries. */
  #waitForHost(page: PageRow, result?: Conclusion['result']): Conclusion {
    this.#unfinished.set(page.id, this.#triesOf(page));
    return { retryAt: 0, result };
  }

  #fail(page: PageRow, fault: Failure): Conclusion {
    return this.#finish(page, [this.recorder.failed(page.id, fault)], fault);
  }

  #finish(page: PageRow, events: readonly VisitEvent[], result?: Conclusion['result']): Conclusion {
    this.#unfinished.delete(page.id);
    // A redirect's second event is of its target.
    for (const [index, event] of events.entries())
      this.sites.sawVisit(
        index === 0 ? page : { ...page, url: event.url, state: 'queued' },
        event,
        result?.kind === 'failure' ? result : undefined,
      );
    return { events, result };
  }

  #triesOf({ id, hostId }: PageRow): Tries {
    return this.#unfinished.get(id) ?? { hostId, failures: 0, interruptions: 0 };
  }
}

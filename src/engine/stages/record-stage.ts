import type { HostHealth } from '../../hosts/host-health.js';
import type { Clock } from '../../model/clock.js';
import type { VisitEvent } from '../../model/events.js';
import { type Failure, failure } from '../../model/failure.js';
import { SKIP_REASONS } from '../../model/page.js';
import type { Recorder } from '../../record/recorder.js';
import type { PageRow } from '../../store/pages.js';
import { type Finding, isContentAt, type Postponed, type Skip, type Unchanged } from '../../visit/results.js';
import type { Visit } from '../../visit/visit.js';
import type { Retries } from './retries.js';
import type { SignInCheck } from './sign-in-check.js';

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
  constructor(
    private readonly recorder: Recorder,
    private readonly retries: Retries,
    private readonly health: HostHealth,
    private readonly signIns: SignInCheck,
    private readonly clock: Clock,
  ) {}

  /** Takes a page that was not requested. One that was stored before keeps its version. */
  refuse(page: PageRow, refusal: Skip | Postponed | Failure): Conclusion {
    if (refusal.kind === 'postponed') return refusal.until ? { retryAt: refusal.until } : this.#waitForHost(page);
    if (refusal.kind === 'failure') return { events: [this.recorder.failed(page.id, refusal)] };
    if (page.state !== 'queued') return this.refuse(page, failure(SKIP_REASONS[refusal.skipReason], 'never'));
    this.recorder.skipped(page.id, refusal);
    return {};
  }

  async record(visit: Visit, result: Finding | Unchanged | Failure): Promise<Conclusion> {
    const { page } = visit;
    const shown = result.kind === 'finding' ? result.extracted : result;
    if (shown.kind !== 'unchanged' && (await visit.deadline.excluding(this.signIns.hasExpired(page, shown))))
      return { ...this.#waitForHost(page), result };
    if (result.kind === 'failure') return this.retryOrFail(page, result);

    const hasContent = result.kind === 'unchanged' ? page.state === 'ok' : isContentAt(page.url, shown);
    this.health.answered(page, hasContent ? page.requestUrl : undefined);
    this.signIns.succeeded(page);
    this.retries.succeeded(page);
    const { recorder } = this;
    return {
      result,
      events: result.kind === 'finding' ? recorder.found(visit, result) : [recorder.unchanged(page.id, result)],
    };
  }

  async retryOrFail(page: PageRow, result: Failure): Promise<Conclusion> {
    if ((await this.health.blame(page, result)) === 'host') return { ...this.#waitForHost(page), result };
    const pause = this.retries.failed(page, result);
    if (pause !== undefined) return { retryAt: this.clock.now() + pause, result };
    return { events: [this.recorder.failed(page.id, result)], result };
  }

  /** Reports the pages that were tried on hosts which are now given up. They stay queued or due. */
  strand(): VisitEvent[] {
    return [...this.retries.unfinished].flatMap(([id, { hostId }]) => {
      const trouble = this.health.givenUp.get(hostId);
      if (!trouble) return [];
      this.retries.unfinished.delete(id);
      return this.recorder.stranded(id, trouble.reason);
    });
  }

  #waitForHost(page: PageRow): Conclusion {
    this.retries.postponed(page);
    return { retryAt: 0 };
  }
}

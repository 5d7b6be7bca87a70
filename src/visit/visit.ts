import type { Throttle, Turn } from '../frontier/throttle.js';
import type { Clock } from '../model/clock.js';
import { Deadline } from '../model/deadline.js';
import { formatDuration } from '../model/duration.js';
import { FreshetError } from '../model/errors.js';
import { type Failure, failure } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import type { PageRules } from '../model/rules.js';
import type { PageSettings, SettingsFor } from '../model/settings.js';
import type { PageRow } from '../store/pages.js';

export interface Attempt {
  /** Only a first try may take a shortcut. */
  readonly isFirstTry: boolean;
  readonly isLastTry: boolean;
  /** The page's version came from a shortcut that is no longer trusted. It is replaced, and no change is reported. */
  readonly replacesVersion: boolean;
}

/** One try at one page. Every stage gets this same object. */
export interface Visit extends Attempt {
  readonly page: PageRow;
  readonly settings: PageSettings;
  /** Its signal fires when the visit's time is up, when the run is stopped, and when the visit has ended. */
  readonly deadline: Deadline;
  /** Replies that were cached before this time may not be used. */
  readonly freshSince: number;
  /** Resolves when the deadline's signal fires. */
  readonly ended: Promise<void>;
  /** Waits until the page's host may be asked; the caller must then use the turn. Undefined if the host is given up. */
  takeTurn(): Promise<Turn | undefined>;
  /** Waits for another visit. The time does not count, and an unused turn is given back, since that visit may need it. */
  waitFor<Result>(other: Promise<Result>): Promise<Result>;
  /** Waits for the network. If that takes long, the visit's slot goes to another host meanwhile. */
  awaitNetwork<Result>(reply: Promise<Result>): Promise<Result>;
}

/** The same visit, with some of its page's rules replaced. */
export function withRules(visit: Visit, rules: Partial<PageRules>): Visit {
  const { settings } = visit;
  return { ...visit, settings: { ...settings, rules: { ...settings.rules, ...rules } } };
}

/** A fault of one page, from deep inside a stage. It ends that page's visit, and not the run. */
export class PageError extends FreshetError {
  constructor(reason: string) {
    super('failure', reason);
  }
}

const ONLY_TRY: Attempt = { isFirstTry: true, isLastTry: true, replacesVersion: false };

/** Starts and ends a run's visits. */
export class Visits {
  #freshSince = 0;
  readonly #underWay = new Map<Deadline, PageRow>();

  constructor(
    private readonly settingsFor: SettingsFor,
    private readonly throttle: Throttle,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {}

  /** Pages have fallen due, so later visits use nothing that was fetched before now. */
  startPass(): void {
    this.#freshSince = this.clock.now();
  }

  /** Cuts visits short, as if their time were up. */
  abort(isUnwanted: (page: PageRow) => boolean): void {
    for (const [deadline, page] of this.#underWay) if (isUnwanted(page)) deadline.end();
  }

  /** Gives a failure if the work runs out of time, or throws a `PageError`. `firstTurn` is the host's turn that came with the page's lease. */
  async run<Result>(
    page: PageRow,
    work: (visit: Visit) => Promise<Result>,
    attempt: Attempt = ONLY_TRY,
    firstTurn?: Turn,
  ): Promise<Result | Failure> {
    const settings = this.settingsFor(page);
    const timeLimit = LIMITS.timeoutsPerVisit * settings.timeout + LIMITS.visitExtraMilliseconds;
    const deadline = new Deadline(timeLimit, this.signal, this.clock);
    const ended = new Promise<void>((resolve) => deadline.signal.addEventListener('abort', () => resolve()));
    this.#underWay.set(deadline, page);
    const unused = [firstTurn];
    const takeTurn = async (): Promise<Turn | undefined> => {
      deadline.signal.throwIfAborted();
      // A host may ask for any delay, so the wait for it does not count against the page.
      return unused.pop() ?? deadline.excluding(this.throttle.wait(page.hostId, deadline.signal));
    };
    const waitFor = <Other>(other: Promise<Other>): Promise<Other> => {
      unused.pop()?.end();
      return this.throttle.stalls.behind(page.hostId, deadline.excluding(other));
    };
    try {
      return await work({
        ...attempt,
        page,
        settings,
        deadline,
        freshSince: this.#freshSince,
        ended,
        takeTurn,
        waitFor,
        awaitNetwork: (reply) => this.throttle.stalls.during(page.hostId, reply),
      });
    } catch (error) {
      if (error instanceof PageError) return failure(error.message, 'never');
      if (this.signal.aborted || !deadline.signal.aborted) throw error;
      return failure(`the visit took longer than its limit of ${formatDuration(timeLimit)}`, 'page');
    } finally {
      this.#underWay.delete(deadline);
      deadline.end();
    }
  }
}

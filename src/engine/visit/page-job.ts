import type { PageLoader } from '../../fetch/page-loader.js';
import type { Turn } from '../../frontier/throttle.js';
import type { HostHealth } from '../../hosts/host-health.js';
import type { RobotsCache } from '../../hosts/robots-cache.js';
import type { VisitEvent } from '../../model/events.js';
import { type Failure, failure } from '../../model/failure.js';
import { type PageId, SKIP_REASONS, type SkipReason } from '../../model/page.js';
import type { Duplicates } from '../../record/duplicates.js';
import type { FirstCrawl } from '../../record/first-crawl.js';
import type { Recorder } from '../../record/recorder.js';
import type { PageRow } from '../../store/pages.js';
import type { Store } from '../../store/store.js';
import type { Debugging } from '../run/debugging.js';
import type { Finding, Unchanged } from './confirm.js';
import { FlakyHosts } from './flaky-hosts.js';
import type { Looker } from './looker.js';
import type { Screening, Skip } from './screening.js';
import type { SignIns } from './sign-in-check.js';
import { Tries } from './tries.js';

export interface PageJobParts {
  readonly store: Store;
  readonly manners: RobotsCache;
  readonly health: HostHealth;
  readonly duplicates: Duplicates;
  readonly loader: PageLoader;
  readonly recorder: Recorder;
  readonly firstCrawl: FirstCrawl;
  readonly looker: Looker;
  readonly screening: Screening;
  readonly signIns: SignIns;
  readonly debugging: Debugging;
  emit(event: VisitEvent): void;
}

interface Conclusion {
  readonly retryAt?: number;
  readonly events?: readonly VisitEvent[];
}

const ORIGINAL_POLL = 200;

/** Takes one leased page from its screening to the store. */
export class PageJob {
  readonly #tries: Tries;

  constructor(private readonly parts: PageJobParts) {
    this.#tries = new Tries(new FlakyHosts(parts.store));
  }

  /** Skips a page that is not worth a visit. Returns whether it did. */
  dismiss(id: PageId): boolean {
    const skip = this.parts.screening.worthless(this.parts.store.pages.get(id));
    if (skip) this.#skip(id, skip);
    return skip !== undefined;
  }

  /** Returns the time of another try, or undefined when the page is done. */
  async run(id: PageId, turn: Turn): Promise<number | undefined> {
    const { store, manners, health, screening, duplicates, recorder, firstCrawl } = this.parts;
    const page = store.pages.get(id);
    if (!firstCrawl.isUnderWay && duplicates.awaitsOriginal(page, this.parts.loader.freshSince))
      return Date.now() + ORIGINAL_POLL;
    const danger = await screening.unsafe(page.url, page.hostId, page);
    if (danger) return this.#refuse(page, danger);

    const tries = this.#tries.begin(id);
    if (!health.isOpen(page.hostId)) return 0;
    const robots = await manners.robotsFor(page.requestUrl, page.hostId);
    if (robots.kind === 'failure') {
      if (robots.retry === 'never') return this.#finish(id, [recorder.failed(id, robots)]);
      health.refusedRobots(page, robots);
      return 0;
    }
    if (!robots.allows(page.requestUrl)) return this.#refuse(page, 'robots');

    const finding = await this.parts.looker.look(page, turn, {
      isFirst: tries === 0,
      isLast: this.#tries.isLast(page),
    });
    const { retryAt, events = [] } = await this.#conclude(page, finding);
    if (retryAt === undefined) this.#finish(id, events);
    const reading = finding.kind === 'finding' ? finding.reading : undefined;
    await this.parts.debugging.after(page, { reading, hasFailed: finding.kind === 'failure', events });
    return retryAt;
  }

  /** Stores what a try found, or says when to try again. */
  async #conclude(page: PageRow, finding: Finding | Unchanged | Failure): Promise<Conclusion> {
    const { manners, health, signIns, recorder } = this.parts;
    const shown = finding.kind === 'unchanged' ? undefined : finding.kind === 'failure' ? finding : finding.reading;
    if (shown && (await signIns.hasExpired(page, shown))) return { retryAt: 0 };
    if (finding.kind === 'failure') return this.#retryOrFail(page, finding);
    const hasContent =
      finding.kind === 'unchanged'
        ? page.state === 'ok'
        : finding.reading.kind === 'content' && finding.reading.address.url === page.url;
    health.answered(page, hasContent ? page.requestUrl : undefined);
    signIns.gotIn(page);
    this.#tries.succeeded(page);
    if (finding.kind === 'unchanged') return { events: [recorder.unchanged(page.id, finding)] };
    return { events: recorder.found(page.id, finding, (url) => manners.allows(url)) };
  }

  /** Reports the pages that were tried on hosts now given up. They stay queued or due. */
  reportStranded(): void {
    const { store, health, recorder } = this.parts;
    for (const id of this.#tries.pages()) {
      const trouble = health.givenUp.get(store.pages.get(id).hostId);
      if (trouble) this.#finish(id, [recorder.stranded(id, trouble.reason)]);
    }
  }

  #skip(id: PageId, skip: Skip): undefined {
    this.parts.recorder.skipped(id, skip);
    return this.#finish(id, []);
  }

  /** A page that was stored before keeps its version. */
  #refuse({ id, state }: PageRow, skipReason: SkipReason): undefined {
    const { recorder } = this.parts;
    if (state === 'queued') return this.#skip(id, { skipReason });
    return this.#finish(id, [recorder.failed(id, failure(SKIP_REASONS[skipReason], 'never'))]);
  }

  async #retryOrFail(page: PageRow, fault: Failure): Promise<Conclusion> {
    const { health, recorder } = this.parts;
    if ((await health.blame(page, fault)) === 'host') return { retryAt: 0 };
    const pause = this.#tries.failed(page, fault);
    return pause === undefined ? { events: [recorder.failed(page.id, fault)] } : { retryAt: Date.now() + pause };
  }

  #finish(id: PageId, events: readonly VisitEvent[]): undefined {
    this.#tries.end(id);
    for (const event of events) this.parts.emit(event);
  }
}

import type { Turn } from '../frontier/workbench.js';
import type { VisitEvent } from '../model/events.js';
import { type Failure, failure } from '../model/failure.js';
import { type PageId, SKIP_REASONS, type SkipReason } from '../model/page.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';
import { confirm, type Finding } from './confirm.js';
import type { Duplicates } from './duplicates.js';
import type { HostHealth } from './host-health.js';
import { InputFaults } from './input-faults.js';
import type { Judge } from './judge.js';
import type { Manners } from './manners.js';
import type { PageLoader } from './page-loader.js';
import type { Recorder } from './recorder.js';
import type { Screening, Skip } from './screening.js';
import type { SignIns } from './sign-ins.js';
import { Tries } from './tries.js';

export interface PageJobParts {
  readonly store: Store;
  readonly manners: Manners;
  readonly health: HostHealth;
  readonly duplicates: Duplicates;
  readonly loader: PageLoader;
  readonly recorder: Recorder;
  readonly judge: Judge;
  readonly screening: Screening;
  readonly signIns: SignIns;
  emit(event: VisitEvent): void;
}

const ORIGINAL_POLL = 200;

/** Takes one leased page from its screening to the store. */
export class PageJob {
  readonly #tries = new Tries();
  readonly #inputFaults: InputFaults;

  constructor(private readonly parts: PageJobParts) {
    this.#inputFaults = new InputFaults(parts.store.snapshots);
  }

  /** Returns the time of another try, or undefined when the page is done. */
  async run(id: PageId, turn: Turn): Promise<number | undefined> {
    const { store, manners, health, screening, signIns, duplicates, recorder } = this.parts;
    const page = store.pages.get(id);
    const skip = screening.worthless(page);
    if (skip) return this.#skip(id, skip);
    if (!recorder.isFirstCrawl && duplicates.awaitsOriginal(page, this.parts.loader.freshSince))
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

    const finding = await this.#look(page, turn, tries);
    if (await signIns.hasExpired(page, finding.kind === 'failure' ? finding : finding.reading)) return 0;
    if (finding.kind === 'failure') return this.#retryOrFail(page, finding);
    const { reading } = finding;
    health.answered(page, reading.kind === 'content' && reading.address.url === page.url ? page.requestUrl : undefined);
    signIns.gotIn(page);
    this.#tries.succeeded(page);
    return this.#finish(
      id,
      recorder.found(id, finding, (url) => manners.allows(url)),
    );
  }

  /** Reports the pages that were tried on hosts now given up. They stay queued or due. */
  reportStranded(): void {
    const { store, health, recorder } = this.parts;
    for (const id of this.#tries.pages()) {
      const trouble = health.givenUp.get(store.pages.get(id).hostId);
      if (trouble) this.#finish(id, [recorder.stranded(id, trouble.reason)]);
    }
  }

  async #look(page: PageRow, turn: Turn, tries: number): Promise<Finding | Failure> {
    const { loader, judge, store } = this.parts;
    const stored = store.versions.latestContent(page.id);
    const reading = await loader.load(page, stored, turn, tries > 0);
    if (reading.kind === 'failure') return reading;
    const isLastTry = this.#tries.isLast(page);
    if (page.state === 'ok' && stored) {
      const finding = await confirm(page.url, reading, {
        judge: (loads) => judge.judge(page, loads),
        loadAgain: (pause) => loader.loadAgain(page, stored, pause),
      });
      if (finding.kind === 'failure' || !finding.judgement?.diff || finding.reading.kind !== 'content') return finding;
      return this.#inputFaults.checkChange(page, finding.reading, stored.blocks, isLastTry) ?? finding;
    }
    if (page.state === 'file' && reading.kind === 'gone') {
      const again = await loader.loadAgain(page, stored);
      return again.kind === 'failure' ? again : { kind: 'finding', reading: again };
    }
    const fault = reading.kind === 'content' ? this.#inputFaults.checkFirst(reading, isLastTry) : undefined;
    return fault ?? { kind: 'finding', reading };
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

  async #retryOrFail(page: PageRow, fault: Failure): Promise<number | undefined> {
    const { health, recorder } = this.parts;
    if ((await health.blame(page, fault)) === 'host') return 0;
    const pause = this.#tries.failed(page, fault);
    return pause === undefined ? this.#finish(page.id, [recorder.failed(page.id, fault)]) : Date.now() + pause;
  }

  #finish(id: PageId, events: readonly VisitEvent[]): undefined {
    this.#tries.end(id);
    for (const event of events) this.parts.emit(event);
  }
}

import type { Turn } from '../frontier/workbench.js';
import type { VisitEvent } from '../model/events.js';
import { type Failure, failure } from '../model/failure.js';
import { type PageId, SKIP_REASONS } from '../model/page.js';
import type { Focus } from '../order/strategy.js';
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

export interface PageJobParts {
  readonly store: Store;
  readonly manners: Manners;
  readonly health: HostHealth;
  readonly duplicates: Duplicates;
  readonly loader: PageLoader;
  readonly recorder: Recorder;
  readonly judge: Judge;
  readonly focus: Focus | undefined;
  emit(event: VisitEvent): void;
}

/** The pause before each further try. A server that says when to come back gets more tries. */
const BACKOFF = [1000, 3000];
const TRIES_WHEN_ASKED_TO_WAIT = 6;
const ORIGINAL_POLL = 200;

/** Takes one leased page from robots.txt to the store. */
export class PageJob {
  /** The tries that each unfinished page has used up. */
  readonly #tries = new Map<PageId, number>();
  readonly #inputFaults: InputFaults;

  constructor(private readonly parts: PageJobParts) {
    this.#inputFaults = new InputFaults(parts.store.snapshots);
  }

  /** Returns the time of another try, or undefined when the page is done. */
  async run(id: PageId, turn: Turn): Promise<number | undefined> {
    const { store, manners, health, duplicates, recorder } = this.parts;
    const page = store.pages.get(id);
    if (page.state === 'queued' && !page.isSeed && this.parts.focus?.isTooFar(id))
      return void recorder.skipped(id, 'far-from-topic');
    const original = page.state === 'queued' ? duplicates.presumedOriginal(page) : undefined;
    if (original) return void recorder.skipped(id, 'duplicate', original.id);
    if (!recorder.isFirstCrawl && duplicates.awaitsOriginal(page, this.parts.loader.freshSince))
      return Date.now() + ORIGINAL_POLL;

    this.#tries.set(id, this.#tries.get(id) ?? 0);
    if (!health.isOpen(page.hostId)) return 0;
    const robots = await manners.robotsFor(page.requestUrl, page.hostId);
    if (robots.kind === 'failure') {
      if (robots.retry === 'never') return this.#finish(id, [recorder.failed(id, robots)]);
      health.refusedRobots(page, robots);
      return 0;
    }
    if (!robots.allows(page.requestUrl)) {
      if (page.state !== 'queued')
        return this.#finish(id, [recorder.failed(id, failure(SKIP_REASONS.robots, 'never'))]);
      recorder.skipped(id, 'robots');
      return this.#finish(id, []);
    }

    const finding = await this.#look(page, turn);
    if (finding.kind === 'failure') return this.#retryOrFail(page, finding);
    const { reading } = finding;
    health.answered(page, reading.kind === 'content' && reading.address.url === page.url ? page.requestUrl : undefined);
    return this.#finish(
      id,
      recorder.found(id, finding, (url) => manners.allows(url)),
    );
  }

  /** Reports the pages that were tried on hosts now given up. They stay queued or due. */
  reportStranded(): void {
    const { store, health, recorder } = this.parts;
    for (const id of this.#tries.keys()) {
      const trouble = health.givenUp.get(store.pages.get(id).hostId);
      if (trouble) this.#finish(id, [recorder.stranded(id, trouble.reason)]);
    }
  }

  async #look(page: PageRow, turn: Turn): Promise<Finding | Failure> {
    const { loader, judge, store } = this.parts;
    const stored = store.versions.latestContent(page.id);
    const tries = this.#tries.get(page.id) ?? 0;
    const reading = await loader.load(page, stored, turn, tries > 0);
    if (reading.kind === 'failure') return reading;
    const isLastTry = tries >= BACKOFF.length;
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

  async #retryOrFail(page: PageRow, fault: Failure): Promise<number | undefined> {
    if ((await this.parts.health.blame(page, fault)) === 'host') return 0;
    const tries = (this.#tries.get(page.id) ?? 0) + 1;
    this.#tries.set(page.id, tries);
    const wasAskedToWait = fault.retryAfter !== undefined && tries < TRIES_WHEN_ASKED_TO_WAIT;
    const pause = wasAskedToWait ? BACKOFF[0] : BACKOFF[tries - 1];
    if (fault.retry !== 'never' && pause !== undefined) return Date.now() + pause;
    return this.#finish(page.id, [this.parts.recorder.failed(page.id, fault)]);
  }

  #finish(id: PageId, events: readonly VisitEvent[]): undefined {
    this.#tries.delete(id);
    for (const event of events) this.parts.emit(event);
  }
}

import { Batcher } from '../model/batcher.js';
import type { Clock } from '../model/clock.js';
import type { VisitEvent } from '../model/events.js';
import type { Failure } from '../model/failure.js';
import type { PageId } from '../model/page.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { ExtractedContent, Finding, Skip, Unchanged } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';
import type { Admission } from './admission.js';
import type { Impacts } from './impacts.js';
import type { InputKeeper } from './input-keeper.js';
import type { Intake } from './intake.js';
import { absent, asDocument, CLEAN, failed, type PageUpdate, withoutContent } from './page-update.js';
import type { SourceFinder } from './source-finder.js';
import type { VersionWriter } from './version-writer.js';
import type { VisitLog } from './visit-log.js';

/** Bounds the time for which one transaction holds up the event loop. */
const MOST_VISITS_IN_COMMIT = 32;

/** Writes what a visit found. Each public method writes all or nothing, and gives the events to emit once that is committed. */
export class Recorder {
  /** Visits that end together share a commit, since they write many of the same pages of the database. */
  readonly #commits = new Batcher<() => VisitEvent[], VisitEvent[]>(
    (writes) => this.deps.store.transaction(() => writes.map((write) => write())),
    MOST_VISITS_IN_COMMIT,
  );

  constructor(
    private readonly deps: {
      store: Tables<'transaction' | 'pages' | 'inputs'>;
      intake: Intake;
      admission: Admission;
      versions: VersionWriter;
      inputs: InputKeeper;
      sources: SourceFinder;
      impacts: Impacts;
      log: VisitLog;
      clock: Clock;
      /** Takes a redirect's target out of the frontier. False if robots.txt disallows it, or its own visit is near. */
      claim(target: PageRow): boolean;
    },
  ) {}

  found({ page: { id }, settings, replacesVersion }: Visit, finding: Finding): Promise<VisitEvent[]> {
    const { store, inputs } = this.deps;
    const { extracted } = finding;
    return this.#commits.add(() => {
      const page = store.pages.get(id);
      inputs.keep(page, finding, settings);
      if (extracted.address.url !== page.url) return this.#redirected(page, finding);
      if (replacesVersion && extracted.kind === 'content' && !extracted.snapshot.file)
        return this.#corrected(page, extracted);
      return [this.#landed(page, finding)];
    });
  }

  unchanged(id: PageId, { via }: Unchanged): Promise<VisitEvent[]> {
    const { store, versions, log } = this.deps;
    return this.#commits.add(() => {
      const page = store.pages.get(id);
      store.inputs.countRevalidation(id);
      versions.dropExpired(page);
      return [log.add(page, via, { outcome: 'same', fields: { lastError: null } })];
    });
  }

  failed(id: PageId, { reason, status }: Failure): VisitEvent {
    const { store, log } = this.deps;
    const page = store.pages.get(id);
    return store.transaction(() => log.add(page, 'render', failed(page, reason, status)));
  }

  /** The page stays queued or due, because the fault is its host's. */
  stranded(id: PageId, reason: string): VisitEvent {
    const { store, log, clock } = this.deps;
    // Pages are revisited oldest first, so the new time keeps one that makes its host pause from staying ahead of the rest.
    store.pages.update(id, { lastError: reason, visitedAt: clock.now() });
    return log.eventFor(store.pages.get(id), 'error', 'render');
  }

  /** Leaves a queued page out without a visit. */
  skipped(id: PageId, { kind: _, ...skip }: Skip): void {
    this.deps.store.pages.update(id, { ...CLEAN, state: 'skipped', ...skip });
  }

  /** The load ended at another page, which is stored from the same load if it still waits for a visit. */
  #redirected(page: PageRow, finding: Finding): VisitEvent[] {
    const { store, intake, inputs, log, claim } = this.deps;
    const { extracted, restoration } = finding;
    const target = store.pages.get(intake.addRedirect(page, extracted.address).id);
    const httpStatus = extracted.kind === 'redirect' ? extracted.status : null;
    const moved = log.add(page, extracted.via, absent(page, { state: 'redirected', sameAs: target.id, httpStatus }));
    const needsVisit =
      ['queued', 'failed', 'redirected'].includes(target.state) ||
      (target.state === 'gone' && extracted.kind !== 'gone');
    // Another visit may have given the target a version since this load was compared with it.
    const isCompared = extracted.kind !== 'content' || target.version === (restoration?.baseline.number ?? 0);
    if (extracted.kind === 'redirect' || !needsVisit || !isCompared || !claim(target)) return [moved];
    inputs.keep(target, finding);
    return [moved, this.#landed(target, finding)];
  }

  /** There is no event, since the page has been reported and has not changed: only freshet's copy was wrong. */
  #corrected(page: PageRow, extracted: ExtractedContent): VisitEvent[] {
    const { store, versions, log, clock } = this.deps;
    store.pages.update(page.id, { ...versions.replaced(page, extracted), changedAt: clock.now() });
    log.addLinks(page, extracted.snapshot);
    return [];
  }

  #landed(page: PageRow, { extracted, comparison, restoration }: Finding): VisitEvent {
    const { sources, impacts, versions, admission, log } = this.deps;
    sources.sawPage(page, extracted);
    const impact = comparison?.diff && impacts.measure(page);
    const file = extracted.kind === 'content' ? extracted.snapshot.file : undefined;
    let update: PageUpdate;
    if (extracted.kind !== 'content') update = withoutContent(page, extracted);
    else if (comparison) update = versions.revisited(page, extracted, comparison);
    else if (file) update = versions.entered(page, extracted, restoration);
    else update = admission.refusal(page, extracted) ?? versions.entered(page, extracted, restoration);
    if (file) update = asDocument(page, file, update);
    const fields = { httpStatus: extracted.status, ...update.fields };
    const snapshot = 'snapshot' in extracted && !file ? extracted.snapshot : undefined;
    return log.add(page, extracted.via, { ...update, fields, impact: impact?.() }, snapshot);
  }
}

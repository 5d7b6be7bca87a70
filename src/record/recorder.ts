import type { Notifier } from '../deliver/notify/notifier.js';
import { reasonOf } from '../deliver/records.js';
import type { Finding, Unchanged } from '../engine/visit/confirm.js';
import type { Skip } from '../engine/visit/screening.js';
import { settingsKey } from '../fetch/bans.js';
import type { Frontier } from '../frontier/frontier.js';
import type { VisitEvent } from '../model/events.js';
import type { Failure } from '../model/failure.js';
import type { Outcome, PageId, Via } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Scheduler } from '../planning/scheduler.js';
import { type ContentReading, hasDirective } from '../reading/extracted.js';
import type { StoredCredentials } from '../settings/credentials.js';
import type { LiveSettings } from '../settings/page-settings.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';
import type { Admission } from './admission.js';
import type { Hinter } from './change-hints.js';
import type { Duplicates } from './duplicates.js';
import type { FirstCrawl } from './first-crawl.js';
import type { Impacts } from './impacts.js';
import type { Intake } from './intake.js';
import { inputsToKeep } from './kept-inputs.js';
import { absent, CLEAN, failed, type Verdict, withoutContent } from './page-update.js';
import { applyRetention } from './retention.js';
import type { SourceFinder } from './source-finder.js';
import type { Versioner } from './version-writer.js';

export interface RecorderParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly frontier: Frontier;
  readonly finder: SourceFinder;
  readonly intake: Intake;
  readonly duplicates: Duplicates;
  readonly admission: Admission;
  readonly firstCrawl: FirstCrawl;
  readonly credentials: StoredCredentials;
  readonly live: LiveSettings;
  /** False where a hook has a hand in the pages. */
  readonly keepsInputs: boolean;
  readonly scheduler: Scheduler;
  readonly versioner: Versioner;
  readonly hinter: Hinter;
  readonly impacts: Impacts;
  readonly notifier: Notifier;
}

/** Writes what a visit found. Each public method is one transaction, and returns the events to emit once it has committed. */
export class Recorder {
  constructor(private readonly parts: RecorderParts) {}

  /** `mayStore` tells whether a redirect's target may be kept from this very visit. */
  found(id: PageId, finding: Finding, mayStore: (url: string) => boolean): VisitEvent[] {
    const { store, intake, frontier } = this.parts;
    const { reading } = finding;
    return store.transaction(() => {
      const page = store.pages.get(id);
      this.#keepInputs(page, finding);
      if (reading.address.url === page.url)
        return finding.isRedone && reading.kind === 'content' ? this.#redo(page, reading) : [this.#land(page, finding)];

      const target = store.pages.get(intake.addRedirect(page, reading.address).id);
      const httpStatus = reading.kind === 'redirect' ? reading.status : null;
      const moved = this.#apply(
        page,
        reading.via,
        absent(page, { state: 'redirected', sameAs: target.id, httpStatus }),
      );
      const needsVisit =
        ['queued', 'failed', 'redirected'].includes(target.state) ||
        (target.state === 'gone' && reading.kind !== 'gone');
      if (reading.kind === 'redirect' || !needsVisit || !mayStore(target.url) || !frontier.claim(target.id))
        return [moved];
      this.#keepInputs(target, finding);
      return [moved, this.#land(target, finding)];
    });
  }

  unchanged(id: PageId, { via }: Unchanged): VisitEvent {
    const { store, settings } = this.parts;
    return store.transaction(() => {
      store.inputs.countRevalidation(id);
      applyRetention(store, settings, id);
      return this.#apply(store.pages.get(id), via, { outcome: 'same', fields: { lastError: null } });
    });
  }

  failed(id: PageId, { reason, status }: Failure): VisitEvent {
    const { store } = this.parts;
    const page = store.pages.get(id);
    return store.transaction(() => this.#apply(page, 'render', failed(page, reason, status)));
  }

  /** The page stays queued or due, because the fault is its host's. */
  stranded(id: PageId, reason: string): VisitEvent {
    // Pages are revisited oldest first, so one that makes its host ask for a pause cannot stay ahead of the rest.
    this.parts.store.pages.update(id, { lastError: reason, visitedAt: Date.now() });
    return this.#eventFor(this.parts.store.pages.get(id), 'error', 'render', Date.now());
  }

  /** Leaves a queued page out without a visit. */
  skipped(id: PageId, skip: Skip): void {
    this.parts.store.pages.update(id, { ...CLEAN, state: 'skipped', ...skip });
  }

  #keepInputs(page: PageRow, finding: Finding): void {
    const { store, live, credentials } = this.parts;
    const inputs = inputsToKeep(finding, settingsKey(live.settingsFor(page)), credentials.isSignedIn(page.url));
    if (inputs && this.parts.keepsInputs)
      store.inputs.set(page.id, inputs, finding.reading.via === 'route' && page.version === 0);
    else store.inputs.forget(page.id);
  }

  /** The page has been reported, and has not changed: only freshet's copy was wrong. */
  #redo(page: PageRow, reading: ContentReading): VisitEvent[] {
    const { store, versioner, intake, credentials } = this.parts;
    store.pages.update(page.id, { ...versioner.replaced(page, reading), changedAt: Date.now() });
    const follow = !hasDirective(reading.snapshot, 'nofollow');
    intake.addLinks(page, reading.snapshot.links, { follow, isSignedIn: credentials.isSignedIn(page.url) });
    return [];
  }

  #land(page: PageRow, { reading, judgement }: Finding): VisitEvent {
    const { versioner } = this.parts;
    this.parts.finder.sawPage(page, reading);
    const impact = judgement?.diff && this.parts.impacts.measure(page);
    let verdict: Verdict;
    if (reading.kind !== 'content') verdict = withoutContent(page, reading);
    else
      verdict = judgement ? versioner.revisited(page, reading, judgement) : this.parts.admission.admit(page, reading);
    const fields = { httpStatus: reading.status, ...verdict.fields };
    return this.#apply(
      page,
      reading.via,
      { ...verdict, fields, impact: impact?.() },
      'snapshot' in reading ? reading.snapshot : undefined,
    );
  }

  #apply(before: PageRow, via: Via, verdict: Verdict, snapshot?: Snapshot): VisitEvent {
    const { outcome, fields, change, diff, ignored, impact } = verdict;
    const { store, intake, scheduler, hinter, notifier } = this.parts;
    const at = Date.now();
    const state = fields.state ?? before.state;
    const hasFailed = Boolean(fields.lastError) || state === 'failed';
    const interval = hasFailed || before.checkedAt === null ? null : Math.max(at - before.checkedAt, 0);
    store.pages.update(before.id, {
      ...fields,
      visitOrder: state === 'queued' ? null : (before.visitOrder ?? store.pages.nextVisitOrder()),
      visitedAt: at,
      checkedAt: hasFailed ? before.checkedAt : at,
      changedAt: outcome === 'same' || outcome === 'error' ? before.changedAt : at,
    });
    this.parts.admission.moved(before.state, state);
    const page = store.pages.get(before.id);
    store.visits.add(page.id, { at, outcome, via, interval });
    const isNews = change !== undefined && !(change === 'added' && this.parts.firstCrawl.covers(page));
    if (isNews) {
      const news = { at, kind: change, version: page.version, diff: diff ?? null };
      store.changes.add(page.id, news, impact);
      notifier.changed({ url: page.url, title: page.title, ...news });
    }
    if (change === 'removed') this.parts.duplicates.sawRemoved(page);
    if (snapshot && !hasFailed && page.skipReason !== 'trap') {
      const isSignedIn = this.parts.credentials.isSignedIn(page.url);
      intake.addLinks(page, snapshot.links, { follow: !hasDirective(snapshot, 'nofollow'), isSignedIn });
    } else if (before.visitOrder === null && state !== 'queued' && state !== 'redirected')
      this.parts.frontier.visited(page, []);
    const changed = outcome !== 'same';
    if (!hasFailed) hinter.visited(page, changed, snapshot?.bundle);
    scheduler.visited(page.id, {
      observation: interval === null ? undefined : { at, interval, changed },
      isRevisit: before.visitOrder !== null,
      isBorn: isNews && change === 'added',
    });
    return {
      ...this.#eventFor(page, outcome, via, at),
      ...(isNews && { change }),
      ...(diff && { diff }),
      ...(ignored && { ignored }),
    };
  }

  #eventFor(page: PageRow, outcome: Outcome, via: Via, at: number): VisitEvent {
    const reason = page.lastError ?? reasonOf(this.parts.store, page);
    return {
      type: 'visit',
      url: page.url,
      outcome,
      via,
      state: page.state,
      at: new Date(at).toISOString(),
      ...(page.title !== null && { title: page.title, version: page.version }),
      ...(reason !== null && { reason }),
    };
  }
}

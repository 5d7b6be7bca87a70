import { isSameContent } from '../content/compare.js';
import { diffBlocks } from '../content/diff.js';
import { extract, extractorKey } from '../content/extract.js';
import { reasonOf } from '../deliver/records.js';
import type { Frontier } from '../frontier/frontier.js';
import type { Diff } from '../model/block.js';
import type { VisitEvent } from '../model/events.js';
import type { Failure } from '../model/failure.js';
import type { ChangeKind, Outcome, PageId, SkipReason, Via } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { Snapshot } from '../model/snapshot.js';
import type { PageFields, PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';
import type { Version } from '../store/versions.js';
import type { Finding } from './confirm.js';
import { Duplicates } from './duplicates.js';
import type { Intake } from './intake.js';
import { type ContentReading, hasDirective, type Reading } from './reading.js';
import type { Scheduler } from './scheduler.js';

export interface RecorderParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly frontier: Frontier;
  readonly intake: Intake;
  readonly duplicates: Duplicates;
  readonly scheduler: Scheduler;
}

/** A page's latest version as today's rules read it. */
export interface Baseline extends Version {
  /** It was stored under other rules. */
  readonly isReextracted: boolean;
}

/** What a visit does to a page. */
interface Verdict {
  readonly outcome: Outcome;
  readonly fields: Partial<PageFields>;
  readonly change?: ChangeKind | undefined;
  readonly diff?: Diff | undefined;
}

const CLEAN = { skipReason: null, detail: null, lastError: null, sameAs: null } as const;

/** Writes what a visit found. Each public method is one transaction, and returns the events to emit once it has committed. */
export class Recorder {
  /** During a first crawl every page is new, and that is no news. */
  reportsAdditions = false;
  readonly #startedAt = Date.now();
  #okPages: number;

  constructor(private readonly parts: RecorderParts) {
    this.#okPages = parts.store.tallies.pages().pages.ok;
  }

  /** How many more pages may be stored. */
  get room(): number {
    return this.parts.settings.maxPages - this.#okPages;
  }

  baselineOf(page: PageRow): Baseline | undefined {
    const { store, settings } = this.parts;
    const version = store.versions.get(page.id, page.version);
    const extractor = extractorKey(settings);
    if (!version || version.extractor === extractor) return version && { ...version, isReextracted: false };
    return {
      ...version,
      extractor,
      content: extract(store.versions.latestSnapshot(page.id), settings),
      isReextracted: true,
    };
  }

  /** `mayStore` tells whether a redirect's target may be kept from this very visit. */
  found(
    id: PageId,
    finding: Finding,
    baseline: Baseline | undefined,
    mayStore: (url: string) => boolean,
  ): VisitEvent[] {
    const { store, intake, frontier } = this.parts;
    const { reading } = finding;
    return store.transaction(() => {
      const page = store.pages.get(id);
      if (reading.address.url === page.url) return [this.#land(page, finding, baseline)];

      const target = store.pages.get(intake.addRedirect(page, reading.address).id);
      const httpStatus = reading.kind === 'redirect' ? reading.status : null;
      const moved = this.#apply(
        page,
        reading.via,
        this.#leave(page, { state: 'redirected', sameAs: target.id, httpStatus }),
      );
      const needsVisit =
        ['queued', 'failed', 'redirected'].includes(target.state) ||
        (target.state === 'gone' && reading.kind !== 'gone');
      if (reading.kind === 'redirect' || !needsVisit || !mayStore(target.url) || !frontier.claim(target.id))
        return [moved];
      return [moved, this.#land(target, { ...finding, isUnchanged: false }, this.baselineOf(target))];
    });
  }

  /** A page that was stored before keeps its state and its version. */
  failed(id: PageId, { reason, status }: Failure): VisitEvent {
    const { store } = this.parts;
    return store.transaction(() => {
      const page = store.pages.get(id);
      const fields: Partial<PageFields> =
        page.state === 'queued'
          ? { ...CLEAN, state: 'failed', detail: reason, httpStatus: status ?? null }
          : { lastError: reason };
      return this.#apply(page, 'render', { outcome: 'error', fields });
    });
  }

  /** The page stays queued or due, because the fault is its host's. */
  stranded(id: PageId, reason: string): VisitEvent {
    this.parts.store.pages.update(id, { lastError: reason });
    return this.#eventFor(id, 'error', 'render', Date.now());
  }

  /** Leaves a queued page out without a visit. */
  skipped(id: PageId, skipReason: SkipReason, sameAs: PageId | null = null): void {
    this.parts.store.pages.update(id, { ...CLEAN, state: 'skipped', skipReason, sameAs });
  }

  #land(page: PageRow, { reading, isUnchanged }: Finding, baseline: Baseline | undefined): VisitEvent {
    const verdict = this.#judge(page, reading, isUnchanged, baseline);
    const fields = { httpStatus: reading.status, ...verdict.fields };
    return this.#apply(page, reading.via, { ...verdict, fields }, 'snapshot' in reading ? reading.snapshot : undefined);
  }

  #judge(page: PageRow, reading: Reading, isUnchanged: boolean, baseline: Baseline | undefined): Verdict {
    switch (reading.kind) {
      case 'content':
        return page.state === 'ok' && baseline
          ? this.#revise(page, reading, isUnchanged, baseline)
          : this.#enter(page, reading, baseline);
      case 'noindex':
        return this.#leave(page, { state: 'skipped', skipReason: 'noindex' });
      case 'file': {
        const fields = {
          ...CLEAN,
          state: 'file',
          detail: `not a web page (${reading.mediaType})`,
          fingerprint: reading.fingerprint,
        } as const;
        if (page.state === 'ok') return this.#leave(page, fields);
        if (page.state !== 'file')
          return { outcome: 'new', fields, change: this.reportsAdditions ? 'added' : undefined };
        return page.fingerprint === reading.fingerprint
          ? { outcome: 'same', fields }
          : { outcome: 'changed', fields, change: 'changed' };
      }
      case 'gone': {
        const verdict = this.#leave(page, { state: 'gone', detail: reading.reason });
        return page.state === 'queued' ? { ...verdict, outcome: 'error' } : verdict;
      }
      case 'redirect':
        return {
          outcome: 'error',
          fields:
            page.state === 'queued'
              ? { ...CLEAN, state: 'failed', detail: 'redirect loop' }
              : { lastError: 'redirect loop' },
        };
    }
  }

  /** There is no content at the page's URL. */
  #leave(page: PageRow, fields: Partial<PageFields>): Verdict {
    const wasThere = page.state === 'ok' || page.state === 'file';
    return {
      outcome: wasThere ? 'removed' : 'same',
      change: wasThere ? 'removed' : undefined,
      fields: { ...CLEAN, ...fields },
    };
  }

  /** A page has content for the first time, or again. */
  #enter(page: PageRow, reading: ContentReading, baseline: Baseline | undefined): Verdict {
    const { store, duplicates } = this.parts;
    const fingerprint = Duplicates.fingerprint(page.url, reading.content);
    const twin = fingerprint === null ? undefined : store.pages.findByFingerprint(fingerprint);
    if (twin && this.#mayGiveWay(twin, page)) {
      duplicates.sawDuplicate(twin, page);
      this.skipped(twin.id, 'duplicate', page.id);
      store.pages.update(twin.id, { changedAt: null });
      this.parts.scheduler.visited(twin.id, undefined);
      this.#okPages--;
    } else if (twin && !page.isSeed) {
      duplicates.sawDuplicate(page, twin);
      return this.#leave(page, { state: 'skipped', skipReason: 'duplicate', sameAs: twin.id });
    } else if (!twin) duplicates.sawDistinct(page);

    if (this.room <= 0)
      return { outcome: 'error', fields: { lastError: 'not stored, because the page limit is reached' } };
    const isAsBefore = baseline !== undefined && isSameContent(baseline.content.blocks, reading.content.blocks);
    const { fields, diff } = this.#revise(page, reading, isAsBefore, baseline);
    return {
      outcome: 'new',
      fields,
      diff,
      change: baseline ? 'restored' : this.reportsAdditions ? 'added' : undefined,
    };
  }

  /** Of two spellings the plainer is kept, unless users may already rely on the other. */
  #mayGiveWay(twin: PageRow, page: PageRow): boolean {
    const isFromThisRun = twin.version === 1 && (twin.changedAt ?? 0) >= this.#startedAt;
    return isFromThisRun && !twin.isSeed && (page.isSeed === 1 || page.url.length < twin.url.length);
  }

  #revise(
    page: PageRow,
    { content, snapshot }: ContentReading,
    isUnchanged: boolean,
    baseline: Baseline | undefined,
  ): Verdict {
    const { store, settings } = this.parts;
    const fields = { ...CLEAN, state: 'ok', title: content.title } as const;
    if (isUnchanged && baseline) {
      if (!baseline.isReextracted) return { outcome: 'same', fields };
      store.versions.reextract(page.id, baseline);
      return {
        outcome: 'same',
        fields: { ...fields, fingerprint: Duplicates.fingerprint(page.url, baseline.content) },
      };
    }
    const version = page.version + 1;
    store.versions.add(
      page.id,
      { number: version, seenAt: Date.now(), extractor: extractorKey(settings), content },
      snapshot,
    );
    return {
      outcome: 'changed',
      change: 'changed',
      diff: baseline && diffBlocks(baseline.content.blocks, content.blocks),
      fields: { ...fields, version, fingerprint: Duplicates.fingerprint(page.url, content) },
    };
  }

  #apply(before: PageRow, via: Via, { outcome, fields, change, diff }: Verdict, snapshot?: Snapshot): VisitEvent {
    const { store, intake, scheduler } = this.parts;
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
    this.#okPages += Number(state === 'ok') - Number(before.state === 'ok');
    const page = store.pages.get(before.id);
    store.visits.add(page.id, { at, outcome, via, interval });
    if (change) store.changes.add(page.id, { at, kind: change, version: page.version, diff: diff ?? null });
    if (snapshot && !hasFailed) intake.addLinks(page, snapshot.links, { follow: !hasDirective(snapshot, 'nofollow') });
    scheduler.visited(page.id, interval === null ? undefined : { at, interval, changed: outcome !== 'same' });
    return { ...this.#eventFor(page.id, outcome, via, at), ...(diff && { diff }) };
  }

  #eventFor(id: PageId, outcome: Outcome, via: Via, at: number): VisitEvent {
    const page = this.parts.store.pages.get(id);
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

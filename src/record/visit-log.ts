import { reasonOf } from '../deliver/records.js';
import type { Clock } from '../model/clock.js';
import type { VisitEvent } from '../model/events.js';
import { isoTime, type Outcome, type Via } from '../model/page.js';
import type { LightSnapshot } from '../model/snapshot.js';
import type { Schedulers } from '../planning/schedulers.js';
import { hasDirective } from '../reading/classify.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { ChangeHints } from './change-hints.js';
import type { ChangeLog } from './change-log.js';
import type { Duplicates } from './duplicates.js';
import type { FirstCrawl } from './first-crawl.js';
import type { Intake } from './intake.js';
import type { Moves } from './moves.js';
import type { PageLimit } from './page-limit.js';
import type { PageUpdate } from './page-update.js';

/** Writes what every visit leaves, whatever it found: the page's row, the visit, any change, the links and the next visit. */
export class VisitLog {
  constructor(
    private readonly deps: {
      store: Tables<'pages' | 'hosts' | 'visits'>;
      intake: Intake;
      limit: PageLimit;
      firstCrawl: FirstCrawl;
      duplicates: Duplicates;
      hints: ChangeHints;
      scheduler: Schedulers;
      changeLog: ChangeLog;
      moves: Moves;
      clock: Clock;
    },
  ) {}

  /** Runs within the recorder's transaction. */
  add(before: PageRow, via: Via, update: PageUpdate, snapshot?: LightSnapshot): VisitEvent {
    const { outcome, fields, change, diff, ignored, impact } = update;
    const { store, intake, limit, firstCrawl, duplicates, hints, scheduler, changeLog, moves, clock } = this.deps;
    const at = clock.now();
    const state = fields.state ?? before.state;
    const hasFailed = Boolean(fields.lastError) || state === 'failed';
    const interval = hasFailed || before.checkedAt === null ? null : Math.max(at - before.checkedAt, 0);
    const visitOrder = state === 'queued' ? null : (before.visitOrder ?? store.pages.nextVisitOrder());
    store.pages.update(before.id, {
      ...fields,
      // SQLite rewrites an index even for a value that stays the same.
      ...(visitOrder !== before.visitOrder && { visitOrder }),
      visitedAt: at,
      checkedAt: hasFailed ? before.checkedAt : at,
      changedAt: outcome === 'same' || outcome === 'error' ? before.changedAt : at,
    });
    const page = store.pages.get(before.id);
    limit.moved(page, before.state, state);
    store.visits.add(page.id, { at, outcome, via, interval });

    const isReported = change !== undefined && !(change === 'added' && firstCrawl.covers(page));
    const reported =
      isReported && changeLog.add(page, { at, kind: change, version: page.version, diff: diff ?? null }, impact);
    moves.settle(page.id);
    if (change === 'removed') duplicates.sawRemoved(page);
    if (snapshot && !hasFailed && page.skipReason !== 'trap') this.addLinks(page, snapshot);
    else if (before.visitOrder === null && state !== 'queued' && state !== 'redirected') intake.addDeadEnd(page);

    const changed = outcome !== 'same';
    if (!hasFailed) hints.visited(page, changed, snapshot?.bundle);
    scheduler.visited(page, {
      observation: interval === null ? undefined : { at, interval, changed },
      isRevisit: before.visitOrder !== null,
      isBorn: isReported && change === 'added',
    });
    return {
      // A page that has moved here has gained versions.
      ...this.eventFor(reported ? store.pages.get(page.id) : page, outcome, via),
      ...reported,
      ...(diff && { diff }),
      ...(ignored && { ignored }),
    };
  }

  addLinks(page: PageRow, snapshot: LightSnapshot): void {
    this.deps.intake.addLinks(page, snapshot.links, { follow: !hasDirective(snapshot, 'nofollow') });
  }

  /** Takes the page as its visit has left it. */
  eventFor(page: PageRow, outcome: Outcome, via: Via): VisitEvent {
    const reason = page.lastError ?? reasonOf(this.deps.store, page);
    return {
      type: 'visit',
      url: page.url,
      outcome,
      via,
      state: page.state,
      at: isoTime(page.visitedAt as number),
      ...(page.title !== null && { title: page.title, version: page.version }),
      ...(reason !== null && { reason }),
    };
  }
}

import QuickLRU from 'quick-lru';
import type { Route, RouteMethod } from '../../browser/renderer.js';
import type { Clock } from '../../model/clock.js';
import type { Failure } from '../../model/failure.js';
import type { HostId } from '../../model/page.js';
import { hasDirective, ownFaults } from '../../reading/classify.js';
import type { Extractor } from '../../reading/extractor.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import { type Extracted, type ExtractedContent, type Fetched, type Finding, isContentAt } from '../../visit/results.js';
import { doubtedSince, isDueForRender, routeBan } from '../../visit/shortcut-bans.js';
import type { Visit } from '../../visit/visit.js';
import { type Declined, declined, type Fetcher } from '../fetcher.js';
import type { PageLoader } from '../page-loader.js';
import type { OwnDocuments } from './own-documents.js';
import { faultOfRoute } from './route-check.js';
import { StaleState } from './stale-state.js';

/** How far one host's router is trusted, by one method of routing. */
interface Trust {
  readonly method: RouteMethod;
  /** The visits that check the first routes. Later routes wait for their results. */
  readonly firstChecks: Promise<void>[];
  /** A check whose full load fails proves nothing, and is not counted. */
  passedChecks: number;
  /** The longest chain of routes whose end has been checked, or is being checked. */
  checkedDepth: number;
  accepted: number;
  /** Routes that visibly went wrong where a full load did not. */
  failed: number;
  /** Revisits whose route could not stand for the document at the page's own URL. */
  unserved: number;
  hasEnded?: true;
}

const FIRST_CHECKS = 3;

const untried = (method: RouteMethod): Trust => ({
  method,
  firstChecks: [],
  passedChecks: 0,
  checkedDepth: 0,
  accepted: 0,
  failed: 0,
  unserved: 0,
});

/** Reaches pages through their app's own router, for as long as that gives what a full load does. */
export class RouteFetcher implements Fetcher {
  readonly via = 'route';
  readonly #hosts = new QuickLRU<HostId, { trust: Trust; readonly staleState: StaleState }>({ maxSize: 100 });

  constructor(
    private readonly deps: {
      store: Tables<'lessons' | 'inputs'>;
      loader: PageLoader;
      extractor: Extractor;
      comparer: VersionComparer;
      ownDocuments: OwnDocuments;
      clock: Clock;
      /** Whether the pages under way are the last that the run knows of. */
      isEnding(): boolean;
      notice(message: string): void;
    },
  ) {}

  async fetch(visit: Visit): Promise<Fetched | Declined> {
    const { store, loader, extractor, comparer, ownDocuments, clock } = this.deps;
    const { page } = visit;
    if (page.state !== 'queued' && page.state !== 'ok') return declined('it had no content at its last visit');
    const ban = routeBan(visit, store, clock.now());
    if (ban) return declined(ban);
    const row = page.state === 'ok' ? store.inputs.get(page.id) : undefined;
    if (row && isDueForRender(row, clock.now())) return declined('it is due for a render');

    const { trust } = this.#hostOf(page);
    if (page.state === 'ok' && trust.unserved >= FIRST_CHECKS + trust.accepted)
      return declined("the server's own pages are not those that the app shows");
    // Where no tab runs the page's app, the browser makes a full load instead, which needs no check.
    const load = await loader.load(visit, { route: trust.method });
    const extracted = await extractor.extract(load, visit);
    if (load.via === 'route') {
      const isRevisit = page.state === 'ok' && extracted.kind !== 'failure' && isPlainContent(page, extracted);
      const settled = isRevisit ? await comparer.settledBy(visit, extracted) : undefined;
      const doubt = settled ? undefined : await this.#doubtAbout(extracted, visit, trust);
      if (doubt) return doubt;
      if (settled && isRevisit) {
        const inputs = await ownDocuments.complete(visit, extracted, settled === 'same');
        if (!inputs) return this.#decline(page, 'its own URL answers with another page', () => void trust.unserved++);
        // The extractor caches this object for the load, so the extract stage will see these inputs too.
        Object.assign(extracted, { inputs });
      }
      trust.accepted++;
    }
    this.#note(page, extracted);
    return load;
  }

  async #doubtAbout(routed: Extracted | Failure, visit: Visit, trust: Trust): Promise<Declined | undefined> {
    const { page } = visit;
    if (routed.kind === 'failure') return this.#wentWrong(page, trust, routed.reason);
    if (!isPlainContent(page, routed)) return this.#wentWrong(page, trust, 'the app shows no page of its own there');
    const { staleState } = this.#hostOf(page);
    if (staleState.repeatsAnother(routed)) return this.#wentWrong(page, trust, 'the app shows another page');
    // A revisit is checked in any case, and other visits may be waiting for it to confirm its edit.
    if (page.state !== 'ok' && trust.firstChecks.length >= FIRST_CHECKS)
      await visit.deadline.excluding(Promise.all(trust.firstChecks));
    if (trust.hasEnded) return this.#decline(page, 'another route has just failed its check', () => undefined);

    const route = routed.route as Route;
    // A route alone never reports a change, so a stored page that differs is always checked.
    const needsCheck = page.state === 'ok' || this.#isDue(trust, route) || staleState.mayShowIn(routed, route.from);
    if (!needsCheck) return undefined;
    trust.checkedDepth = Math.max(trust.checkedDepth, route.depth);
    if (trust.firstChecks.length < FIRST_CHECKS) trust.firstChecks.push(visit.ended);
    return this.#decline(page, 'the route must be checked against a full load', async (full) => {
      const fault = await faultOfRoute(routed, full, visit, this.deps.loader);
      if (fault === undefined) trust.passedChecks++;
      if (typeof fault !== 'string') return fault;
      this.#distrust(
        page,
        trust,
        `a route to ${page.url} ${fault}, against a full load`,
        doubtedSince(visit, this.deps.clock.now()),
      );
      return undefined;
    });
  }

  /** An app's state piles up along a chain of routes, so ever longer chains are checked, and the end of each. */
  #isDue({ passedChecks, checkedDepth }: Trust, { depth, isLast }: Route): boolean {
    if (passedChecks < FIRST_CHECKS || isLast) return true;
    return depth >= Math.max(4 * checkedDepth, 8) || (depth > checkedDepth && this.deps.isEnding());
  }

  /** It counts against the router only if a full load finds a page there: a dead link or a duplicate is not its fault. */
  #wentWrong(page: PageRow, trust: Trust, reason: string): Declined {
    return this.#decline(page, reason, (full) => {
      const isOwnPage = full.kind === 'content' && !this.#hostOf(page).staleState.repeatsAnother(full);
      if (isOwnPage && ++trust.failed >= 3 + trust.accepted)
        this.#distrust(page, trust, `routes keep failing: ${reason}`);
      return undefined;
    });
  }

  /** `check` gets the full load that takes the route's place. */
  #decline(
    page: PageRow,
    reason: string,
    check: (full: Extracted) => Promise<Failure | undefined> | undefined,
  ): Declined {
    const learn = async (finding: Finding): Promise<Finding | Failure> => {
      const failure = await check(finding.extracted);
      this.#note(page, finding.extracted);
      return failure ?? finding;
    };
    return declined(reason, { needsRender: true, learn });
  }

  #distrust(page: PageRow, trust: Trust, reason: string, doubtsSince?: number): void {
    const { store, clock, notice } = this.deps;
    const castsDoubt = doubtsSince !== undefined;
    if (castsDoubt) store.inputs.doubt(page.hostId, this.via, doubtsSince);
    if (trust.hasEnded) return;
    trust.hasEnded = true;
    const hasOtherMethod = trust.method === 'history' && trust.accepted === 0 && !page.url.includes('#');
    if (hasOtherMethod) this.#hostOf(page).trust = untried('link');
    else {
      store.lessons.set(page.hostId, 'no-route', '', clock.now(), reason);
      this.#hosts.delete(page.hostId);
      if (castsDoubt && trust.accepted > 0)
        notice(`${new URL(page.url).host} is loaded in full from now on: ${reason}.`);
    }
  }

  #note(page: PageRow, extracted: Extracted | Failure): void {
    if (extracted.kind === 'content' && extracted.inputs?.hasRouter) this.#hostOf(page).staleState.note(extracted);
  }

  #hostOf({ hostId }: PageRow): { trust: Trust; readonly staleState: StaleState } {
    const host = this.#hosts.get(hostId) ?? { trust: untried('history'), staleState: new StaleState() };
    this.#hosts.set(hostId, host);
    return host;
  }
}

/** A routed page has no reply of its own, so only a full load can show that it is gone, moved or closed to robots. */
function isPlainContent(page: PageRow, routed: Extracted): routed is ExtractedContent {
  return (
    isContentAt(page.url, routed) &&
    !routed.softError &&
    ownFaults(routed.snapshot).length === 0 &&
    !hasDirective(routed.snapshot, 'nofollow')
  );
}

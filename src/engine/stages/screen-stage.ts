import type { HostHealth } from '../../hosts/host-health.js';
import type { RobotsCache } from '../../hosts/robots-cache.js';
import type { UrlSafety } from '../../hosts/url-safety.js';
import type { Clock } from '../../model/clock.js';
import type { Failure } from '../../model/failure.js';
import type { CrawlOrder } from '../../planning/crawl-order.js';
import type { Duplicates } from '../../record/duplicates.js';
import type { FirstCrawl } from '../../record/first-crawl.js';
import type { Traps } from '../../record/traps.js';
import type { PageRow } from '../../store/pages.js';
import type { Postponed, Skip } from '../../visit/results.js';
import type { Visit } from '../../visit/visit.js';

const ORIGINAL_POLL = 200;

/** The screen stage: decides whether a page may be requested now. */
export class ScreenStage {
  constructor(
    private readonly deps: {
      order: Pick<CrawlOrder, 'isTooFar'>;
      duplicates: Duplicates;
      traps: Traps;
      firstCrawl: FirstCrawl;
      safety: UrlSafety;
      health: HostHealth;
      robots: RobotsCache;
      clock: Clock;
    },
  ) {}

  /** Why a page is not worth a visit. This needs no network, so it is asked before the page takes its host's turn. */
  reasonToSkip(page: PageRow): Skip | undefined {
    const { order, duplicates, traps } = this.deps;
    if (page.skipReason === 'sign-out') return { kind: 'skip', skipReason: 'sign-out' };
    if (page.state !== 'queued' || page.isSeed) return undefined;
    if (order.isTooFar(page.id)) return { kind: 'skip', skipReason: 'far-from-topic' };
    const original = duplicates.presumedOriginal(page);
    if (original) return { kind: 'skip', skipReason: 'duplicate', sameAs: original.id };
    const detail = traps.reasonAgainst(page);
    return detail === undefined ? undefined : { kind: 'skip', skipReason: 'trap', detail };
  }

  /** Undefined if the visit may go on. */
  async screen({ page, deadline, freshSince, awaitNetwork }: Visit): Promise<Skip | Postponed | Failure | undefined> {
    const { duplicates, firstCrawl, safety, health, robots, clock } = this.deps;
    if (!firstCrawl.covers(page) && duplicates.awaitsOriginal(page, freshSince))
      return { kind: 'postponed', until: clock.now() + ORIGINAL_POLL };
    const skipReason = await awaitNetwork(deadline.race(safety.refusal(page)));
    if (skipReason) return { kind: 'skip', skipReason };
    if (!health.isOpen(page.hostId)) return { kind: 'postponed' };

    const rules = await awaitNetwork(deadline.race(robots.rulesFor(page.requestUrl, page.hostId, page.url)));
    if (rules.kind === 'robots')
      return rules.allows(page.requestUrl) ? undefined : { kind: 'skip', skipReason: 'robots' };
    if (rules.retry === 'never') return rules;
    health.robotsFailed(page, rules);
    return { kind: 'postponed' };
  }
}

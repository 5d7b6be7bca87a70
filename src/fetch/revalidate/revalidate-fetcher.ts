import type { RobotsCache } from '../../hosts/robots-cache.js';
import { textOf } from '../../model/block.js';
import type { Clock } from '../../model/clock.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../model/duration.js';
import { HOST_CLOSED } from '../../model/failure.js';
import type { Inputs } from '../../model/inputs.js';
import type { HostId } from '../../model/page.js';
import type { Guard } from '../../network/guard.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import { kindOf } from '../../site/endpoints.js';
import type { Fetch } from '../../site/fetch.js';
import type { InputsRow } from '../../store/page-inputs.js';
import type { Tables } from '../../store/store.js';
import type { Fetched, Finding } from '../../visit/results.js';
import type { Visit } from '../../visit/visit.js';
import { revalidationBan } from '../bans.js';
import { type Declined, declined, type Fetcher } from '../fetcher.js';
import type { PageLoader } from '../page-loader.js';
import { FreshReplies } from './fresh-replies.js';
import { InputCheck } from './input-check.js';

type Answer = Fetched | Declined;

const LONGEST_WITHOUT_RENDER = { plain: 30 * DAY, readingTheClock: 7 * DAY };
/** The first few revalidations of a page follow a render so closely that another render would tell little. */
const REVALIDATIONS_BEFORE_AUDITS = 3;
const AUDIT_CHANCE = 1 / 40;
/** For so many renders after such a finding, revalidation is not even tried. */
const BANNED_RENDERS = { unsteadyInput: 8, clock: 100 };
/** It moves every field of a date. */
const CLOCK_SHIFT = 400 * DAY + 5 * HOUR + 17 * MINUTE + 23 * SECOND;

/** Spares a page its render by showing, with plain requests, that all the inputs of its last render are unchanged. */
export class RevalidateFetcher implements Fetcher {
  readonly via = 'revalidate';
  readonly #replies: FreshReplies;
  readonly #learning = new Map<HostId, Promise<unknown>>();

  constructor(
    private readonly deps: {
      store: Tables<'inputs' | 'lessons' | 'versions'>;
      fetch: Fetch;
      guard: Guard;
      robots: RobotsCache;
      loader: PageLoader;
      comparer: VersionComparer;
      clock: Clock;
    },
  ) {
    this.#replies = new FreshReplies(deps.fetch, deps.clock);
  }

  async fetch(visit: Visit): Promise<Answer> {
    const { store, guard, robots, clock } = this.deps;
    const { page, settings } = visit;
    const row = store.inputs.get(page.id);
    const ban = revalidationBan(visit, row, store, clock.now());
    if (ban !== undefined || !row) {
      const { unexplained, restsFor } = row?.inputs ?? {};
      return unexplained && restsFor ? banned(unexplained, restsFor - 1) : declined(ban as string);
    }
    const { inputs } = row;
    // A browser may load what robots.txt closes to a robot's own requests.
    const { origin } = new URL(page.url);
    const closed = inputs.replies.find(({ url }) => url.startsWith(`${origin}/`) && !robots.allows(url));
    if (closed) return banned(`needs ${closed.url.split('?', 1)[0]}, which robots.txt disallows`);

    const turn = await visit.takeTurn();
    if (!turn) return HOST_CLOSED;
    turn.sent();
    this.#replies.enterPass(visit.freshSince);
    const options = { timeout: settings.timeout, isGuarded: guard.guards(page.url) };
    const check = new InputCheck(visit, store, this.#replies, options, clock);
    const [fault, isServed] = await Promise.all([
      check.ask(inputs.replies),
      !inputs.lacksOwnDocument || visit.deadline.race(this.#replies.servesPlainPage(page.requestUrl, options)),
    ]);
    if (fault) return fault;
    if (isServed === false) return declined('its own URL answers with no plain page', { needsRender: true });
    if (isServed !== true) return isServed;
    if (check.hasPassedDeadline()) return declined('a time that its data names has come');
    if (check.moved().length > 0) {
      const answer = await this.#oneAtATime(visit, () => this.#learnMasks(visit, check));
      if (answer) return answer;
    }
    if (this.#untestedClockReads(visit, inputs).length > 0) {
      const answer = await this.#oneAtATime(visit, () => this.#testClock(visit, inputs));
      if (answer) return answer;
    }
    return this.#isAuditDue(row) ? this.#audit(visit, inputs, check) : { kind: 'unchanged', via: this.via };
  }

  /** Some inputs have moved. Undefined if masks, old or new, cover all of that. */
  async #learnMasks({ page }: Visit, check: InputCheck): Promise<Declined | undefined> {
    const { store, clock } = this.deps;
    const masks = await check.findMasks(textOf(store.versions.latestContent(page.id)?.blocks ?? []));
    const keepMasks = (): void => {
      for (const { name } of masks ?? []) store.lessons.set(page.hostId, 'mask', name, clock.now());
    };
    if (masks?.some(({ isEvident }) => !isEvident)) {
      const learn = async (finding: Finding): Promise<Finding> => {
        if (finding.comparison?.isExact) keepMasks();
        return finding;
      };
      return declined('a render must show that what moved is no content', { needsRender: true, learn });
    }
    keepMasks();
    if (check.moved().length === 0) return undefined;
    return declined('an input has changed', { learn: async (finding) => banIfUnsteady(finding, check) });
  }

  /** The places in a page's scripts that read the clock, and are not yet known to be harmless. */
  #untestedClockReads({ page: { state, hostId } }: Visit, { clockReads = [] }: Inputs): string[] {
    return state === 'ok' ? clockReads.filter((place) => !this.deps.store.lessons.has(hostId, 'clock', place)) : [];
  }

  /** A page whose scripts read the clock can change while its inputs do not. A load with the clock set far ahead tells. */
  async #testClock(visit: Visit, inputs: Inputs): Promise<Answer | undefined> {
    const { store, loader, comparer, clock } = this.deps;
    // Another page may have tested the same scripts meanwhile.
    const reads = this.#untestedClockReads(visit, inputs);
    if (reads.length === 0) return undefined;
    const load = await loader.loadAndExtract(visit, { clockShift: CLOCK_SHIFT });
    if (load.kind === 'failure' && load.retry === 'host') return load;
    if (!(await comparer.equalsStored(visit, load)))
      return { ...banned('shows other content when the clock is set ahead', BANNED_RENDERS.clock), needsRender: true };
    for (const place of reads) store.lessons.set(visit.page.hostId, 'clock', place, clock.now());
    return { kind: 'unchanged', via: 'render' };
  }

  #isAuditDue({ inputs, drawnAt, revalidations }: InputsRow): boolean {
    const longest = LONGEST_WITHOUT_RENDER[inputs.clockReads?.length ? 'readingTheClock' : 'plain'];
    const isDrawnByLot = revalidations >= REVALIDATIONS_BEFORE_AUDITS && Math.random() < AUDIT_CHANCE;
    return isDrawnByLot || this.deps.clock.now() - drawnAt > longest;
  }

  /** Has the page rendered although its inputs are unchanged. If it has changed, pages of its kind lose the shortcut. */
  #audit({ page }: Visit, inputs: Inputs, check: InputCheck): Declined {
    const { store, clock } = this.deps;
    const learn = async (finding: Finding): Promise<Finding> => {
      if (!finding.comparison?.diff) return finding;
      // The edit may have come between the plain requests and the render, so the inputs are asked for again.
      this.#replies.forgetAll();
      if ((await check.ask(inputs.replies)) || check.moved().length > 0) return finding;
      const reason = `${page.url} changed while all that it was made from stayed the same`;
      store.lessons.set(page.hostId, 'no-revalidate', kindOf(page.url), clock.now(), reason);
      return finding;
    };
    return declined('it is due for a spot check', { needsRender: true, learn });
  }

  /** One page of a host learns at a time, up to the end of any render that it asks for, so that the others need none. */
  #oneAtATime(visit: Visit, work: () => Promise<Answer | undefined>): Promise<Answer | undefined> {
    const { hostId } = visit.page;
    const answer = visit.deadline.excluding(this.#learning.get(hostId) ?? Promise.resolve()).then(work);
    const done: Promise<unknown> = answer
      .then((given) => (given?.kind === 'declined' && given.needsRender ? visit.ended : undefined))
      .catch(() => {})
      .then(() => this.#learning.get(hostId) === done && this.#learning.delete(hostId));
    this.#learning.set(hostId, done);
    return answer;
  }
}

/** Declines, and has the reason kept with the inputs of the render that follows. It ends the sentence "It …". */
function banned(unexplained: string, restsFor?: number): Declined {
  const learn = async (finding: Finding): Promise<Finding> => ({
    ...finding,
    revalidationBan: { unexplained, restsFor },
  });
  return declined(`it ${unexplained}`, { learn });
}

/** An input that never answers alike would cost a request at every visit, and spare no render. */
function banIfUnsteady(finding: Finding, check: InputCheck): Finding {
  const input = !finding.comparison?.diff && check.unsteadyAmong(finding.extracted.inputs?.replies ?? []);
  if (!input) return finding;
  const unexplained = `gets another reply from ${input.url.split('?', 1)[0]} at every request`;
  return { ...finding, revalidationBan: { unexplained, restsFor: BANNED_RENDERS.unsteadyInput } };
}

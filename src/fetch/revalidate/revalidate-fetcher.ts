import type { RobotsCache } from '../../hosts/robots-cache.js';
import type { Clock } from '../../model/clock.js';
import { HOST_CLOSED } from '../../model/failure.js';
import { withoutQueries } from '../../model/url.js';
import { kindOf } from '../../site/endpoints.js';
import { sealed } from '../../site/masks.js';
import type { InputsRow, StoredInputs } from '../../store/page-inputs.js';
import type { Tables } from '../../store/store.js';
import { contentIn, type Fetched, type Finding } from '../../visit/results.js';
import { isDueForRender, revalidationBan } from '../../visit/shortcut-bans.js';
import type { Visit } from '../../visit/visit.js';
import type { ClockTest } from '../clock-test.js';
import { banned, type Declined, declined, type Fetcher } from '../fetcher.js';
import { HostQueue } from '../host-queue.js';
import type { PlainRequests } from '../plain-requests.js';
import type { OwnDocuments } from '../route/own-documents.js';
import { Etags } from './etags.js';
import { InputCheck, movesOf } from './input-check.js';
import { Pass } from './pass.js';
import { Replay } from './replay.js';

type Answer = Fetched | Declined;

/** The first few revalidations of a page follow a render so closely that another render would tell little. */
const REVALIDATIONS_BEFORE_AUDITS = 3;
const AUDIT_CHANCE = 1 / 40;
/** For so many renders after an input has proved unsteady, revalidation is not even tried. */
const BANNED_RENDERS = 8;

/** Spares a page its render by showing, with plain requests, that all the inputs of its last render are unchanged. */
export class RevalidateFetcher implements Fetcher {
  readonly via = 'revalidate';
  readonly #etags: Etags;
  readonly #learning = new HostQueue();
  #pass = new Pass(0);

  constructor(
    private readonly deps: {
      store: Tables<'inputs' | 'lessons'>;
      requests: PlainRequests;
      ownDocuments: OwnDocuments;
      robots: RobotsCache;
      clockTest: ClockTest;
      clock: Clock;
    },
  ) {
    this.#etags = new Etags(deps.store, deps.clock);
  }

  async fetch(visit: Visit): Promise<Answer> {
    const { store, requests, ownDocuments, robots, clockTest, clock } = this.deps;
    const { page } = visit;
    const row = store.inputs.get(page.id);
    const ban = revalidationBan(visit, row, store, clock.now());
    if (ban !== undefined || !row) {
      const { unexplained, restsFor, isUnsteady } = row?.inputs ?? {};
      if (unexplained && restsFor && ban === `it ${unexplained}`)
        return banned({ unexplained, restsFor: restsFor - 1, isUnsteady });
      // No shortcut may build on a page that the browser has not been seen to read as today's does.
      return declined(ban as string, { needsRender: row !== undefined && row.inputs.recording === undefined });
    }
    const { inputs } = row;
    // A browser may load what robots.txt closes to a robot's own requests.
    const { origin } = new URL(page.url);
    const closed = inputs.replies.find(({ url }) => url.startsWith(`${origin}/`) && !robots.allows(url));
    if (closed) return banned({ unexplained: `needs ${withoutQueries(closed.url)}, which robots.txt disallows` });

    if (!(await requests.takeTurn(visit))) return HOST_CLOSED;
    if (visit.freshSince > this.#pass.startedAt) this.#pass = new Pass(visit.freshSince);
    const [check, own] = await Promise.all([
      this.#check(visit, inputs, this.#pass),
      inputs.lacksOwnDocument ? requests.document(visit, true) : undefined,
    ]);
    const fault = check.replay.fault ?? (own?.kind === 'failure' ? own : undefined);
    if (fault) return fault;
    if (check.hasPassedDeadline()) return declined('a time that its data names has come', { needsRender: true });
    const doubt = await this.#doubtAbout(visit, check);
    if (doubt) return doubt;
    if (own && !(await ownDocuments.adopt(visit, inputs))) return declined('its own URL answers with another page');
    const tested = await clockTest.run(visit, inputs);
    if (tested) return tested;
    return this.#isAuditDue(row, check) ? this.#audit(visit, inputs) : { kind: 'unchanged', via: this.via };
  }

  async #check(visit: Visit, inputs: StoredInputs, pass: Pass): Promise<InputCheck> {
    const { store, requests, clock } = this.deps;
    const replay = new Replay(visit, inputs, { requests, etags: this.#etags, pass });
    const check = new InputCheck(visit, replay, { store, pass, clock });
    await check.run(inputs.replies);
    return check;
  }

  /** Undefined if masks, old or new, cover all that differs. */
  async #doubtAbout(visit: Visit, check: InputCheck): Promise<Answer | undefined> {
    if (check.changed) return hasChanged(visit, check);
    // Words that stop rotating may be a notice, so each visit must see them move.
    const unmasked = check.unmasked();
    const words = check.moves.filter((move) => move.form === 'text' && !unmasked.includes(move));
    if (!(await check.keepMoving(words))) return hasChanged(visit, check);
    if (unmasked.length === 0) return undefined;
    return this.#learning.run(
      visit,
      () => this.#learnMasks(visit, check),
      (doubt) => doubt?.needsRender === true,
    );
  }

  async #learnMasks(visit: Visit, check: InputCheck): Promise<Declined | undefined> {
    const { store, clock } = this.deps;
    // Another page may have taught the same masks meanwhile.
    const moves = check.unmasked();
    if (!(await check.keepMoving(moves))) return hasChanged(visit, check);
    const keepMasks = (): undefined => {
      for (const { mask } of moves) store.lessons.set(visit.page.hostId, 'stamp', mask, clock.now());
    };
    if (moves.every(({ form }) => form !== 'number')) return keepMasks();
    const learn = async (finding: Finding): Promise<Finding> => {
      if (finding.comparison?.isExact) keepMasks();
      return finding;
    };
    return declined('a render must show that what moved is no content', { needsRender: true, learn });
  }

  #isAuditDue(row: InputsRow, { moves }: InputCheck): boolean {
    const isDrawnByLot = row.revalidations >= REVALIDATIONS_BEFORE_AUDITS && Math.random() < AUDIT_CHANCE;
    const hasLooseMask = moves.some(({ form }) => form !== 'token');
    return isDrawnByLot || isDueForRender(row, this.deps.clock.now(), hasLooseMask);
  }

  /** Has the page rendered although its inputs are unchanged. If it has changed, pages of its kind lose the shortcut. */
  #audit(visit: Visit, inputs: StoredInputs): Declined {
    const { store, requests, clock } = this.deps;
    const { page } = visit;
    const learn = async (finding: Finding): Promise<Finding> => {
      if (!finding.comparison?.diff || !(await requests.takeTurn(visit))) return finding;
      // The edit may have come between the plain requests and the render, so the inputs are asked for again.
      const check = await this.#check(visit, inputs, new Pass(clock.now()));
      if (check.changed || check.unmasked().length > 0) return finding;
      const reason = `${page.url} changed while all that it was made from stayed the same`;
      // A parse sees no more than these requests did.
      for (const ban of ['no-revalidate', 'no-parse'] as const)
        store.lessons.set(page.hostId, ban, kindOf(page.url), clock.now(), reason);
      return finding;
    };
    return declined('it is due for a spot check', { needsRender: true, learn });
  }
}

/** Declines. An input that never answers alike would cost a request at every visit and spare nothing, so that is noted. */
function hasChanged({ page }: Visit, { replay, changed, moves }: InputCheck): Declined {
  const learn = async (finding: Finding): Promise<Finding> => {
    const { inputs } = finding.extracted;
    if (!inputs || finding.comparison?.diff || finding.extracted.via === 'parse') return finding;
    const asked = new Map([...replay.fresh].map(([{ url, body }, fresh]) => [`${url} ${body}`, fresh]));
    const unsteady = sealed(inputs, contentIn(finding), Date.now()).find((input) => {
      const fresh = asked.get(`${input.url} ${input.body}`);
      // A reply without a size equalled the recorded one, and has no cuts to be judged by.
      return fresh?.size !== undefined && !movesOf(page.url, input, fresh);
    });
    if (!unsteady) return finding;
    const unexplained = `gets another reply from ${withoutQueries(unsteady.url)} at every request`;
    return { ...finding, revalidationBan: { unexplained, restsFor: BANNED_RENDERS, isUnsteady: true } };
  };
  // A parse looks at data only as its template's page got it.
  const isInData = [changed, ...moves.map(({ input }) => input)].some(
    (input) => input?.role === 'data' || input?.role === 'frame',
  );
  return declined('an input has changed', { learn, rulesOut: isInData ? 'parse' : undefined });
}

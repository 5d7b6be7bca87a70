import type { RobotsCache } from '../../hosts/robots-cache.js';
import type { Clock } from '../../model/clock.js';
import { DAY } from '../../model/duration.js';
import { HOST_CLOSED } from '../../model/failure.js';
import type { HostId } from '../../model/page.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import { kindOf } from '../../site/endpoints.js';
import { sealed } from '../../site/masks.js';
import type { InputsRow, StoredInputs } from '../../store/page-inputs.js';
import type { Tables } from '../../store/store.js';
import { contentIn, type Fetched, type Finding } from '../../visit/results.js';
import type { Visit } from '../../visit/visit.js';
import { revalidationBan } from '../bans.js';
import { type Declined, declined, type Fetcher } from '../fetcher.js';
import type { PageLoader } from '../page-loader.js';
import type { PlainRequests } from '../plain-requests.js';
import type { OwnDocuments } from '../route/own-documents.js';
import { ClockTest } from './clock-test.js';
import { Etags } from './etags.js';
import { InputCheck, movesOf } from './input-check.js';
import { Pass } from './pass.js';
import { Replay } from './replay.js';

type Answer = Fetched | Declined;

/** A page that reads the clock, or has a masked time, number or word, may drift with no edit that its inputs show. */
const LONGEST_WITHOUT_RENDER = { plain: 30 * DAY, drifting: 7 * DAY };
/** The first few revalidations of a page follow a render so closely that another render would tell little. */
const REVALIDATIONS_BEFORE_AUDITS = 3;
const AUDIT_CHANCE = 1 / 40;
/** For so many renders after such a finding, revalidation is not even tried. */
const BANNED_RENDERS = { unsteadyInput: 8, clock: 100 };

/** Spares a page its render by showing, with plain requests, that all the inputs of its last render are unchanged. */
export class RevalidateFetcher implements Fetcher {
  readonly via = 'revalidate';
  readonly #etags: Etags;
  readonly #clockTest: ClockTest;
  readonly #learning = new Map<HostId, Promise<unknown>>();
  #pass = new Pass(0);

  constructor(
    private readonly deps: {
      store: Tables<'inputs' | 'lessons'>;
      requests: PlainRequests;
      ownDocuments: OwnDocuments;
      robots: RobotsCache;
      loader: PageLoader;
      comparer: VersionComparer;
      clock: Clock;
    },
  ) {
    this.#etags = new Etags(deps.store, deps.clock);
    this.#clockTest = new ClockTest(deps);
  }

  async fetch(visit: Visit): Promise<Answer> {
    const { store, requests, ownDocuments, robots, clock } = this.deps;
    const { page } = visit;
    const row = store.inputs.get(page.id);
    const ban = revalidationBan(visit, row, store, clock.now());
    if (ban !== undefined || !row) {
      const { unexplained, restsFor } = row?.inputs ?? {};
      if (unexplained && restsFor && ban === `it ${unexplained}`) return banned(unexplained, restsFor - 1);
      // No shortcut may build on a page that the browser has not been seen to read as today's does.
      return declined(ban as string, { needsRender: row !== undefined && row.inputs.recording === undefined });
    }
    const { inputs } = row;
    // A browser may load what robots.txt closes to a robot's own requests.
    const { origin } = new URL(page.url);
    const closed = inputs.replies.find(({ url }) => url.startsWith(`${origin}/`) && !robots.allows(url));
    if (closed) return banned(`needs ${closed.url.split('?', 1)[0]}, which robots.txt disallows`);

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
    const tested = await this.#testClock(visit, inputs);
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
    return unmasked.length > 0 ? this.#oneAtATime(visit, () => this.#learnMasks(visit, check)) : undefined;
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

  async #testClock(visit: Visit, inputs: StoredInputs): Promise<Answer | undefined> {
    const isDue = (): boolean => this.#clockTest.untested(visit, inputs).length > 0;
    if (!isDue()) return undefined;
    return this.#oneAtATime(visit, async () => {
      // Another page may have tested the same scripts meanwhile.
      if (!isDue()) return undefined;
      const effect = await this.#clockTest.run(visit, inputs);
      if (typeof effect === 'string') return { ...banned(effect, BANNED_RENDERS.clock), needsRender: true };
      return effect ?? { kind: 'unchanged', via: 'render' };
    });
  }

  #isAuditDue({ inputs, drawnAt, revalidations }: InputsRow, { moves }: InputCheck): boolean {
    const mayDrift = inputs.clockReads?.length || moves.some(({ form }) => form !== 'token');
    const isDrawnByLot = revalidations >= REVALIDATIONS_BEFORE_AUDITS && Math.random() < AUDIT_CHANCE;
    return isDrawnByLot || this.deps.clock.now() - drawnAt > LONGEST_WITHOUT_RENDER[mayDrift ? 'drifting' : 'plain'];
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

/** Declines. An input that never answers alike would cost a request at every visit and spare nothing, so that is noted. */
function hasChanged({ page }: Visit, { replay }: InputCheck): Declined {
  const learn = async (finding: Finding): Promise<Finding> => {
    const { inputs } = finding.extracted;
    if (!inputs || finding.comparison?.diff) return finding;
    const asked = new Map([...replay.fresh].map(([{ url, body }, fresh]) => [`${url} ${body}`, fresh]));
    const unsteady = sealed(inputs, contentIn(finding), Date.now()).find((input) => {
      const fresh = asked.get(`${input.url} ${input.body}`);
      // A reply without a size equalled the recorded one, and has no cuts to be judged by.
      return fresh?.size !== undefined && !movesOf(page.url, input, fresh);
    });
    if (!unsteady) return finding;
    const unexplained = `gets another reply from ${unsteady.url.split('?', 1)[0]} at every request`;
    return { ...finding, revalidationBan: { unexplained, restsFor: BANNED_RENDERS.unsteadyInput } };
  };
  return declined('an input has changed', { learn });
}

import type { Finding, Unchanged } from '../../engine/visit/confirm.js';
import type { Turn } from '../../frontier/throttle.js';
import type { RobotsCache } from '../../hosts/robots-cache.js';
import { textOf } from '../../model/block.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../model/duration.js';
import type { Failure } from '../../model/failure.js';
import type { Inputs } from '../../model/inputs.js';
import type { HostId } from '../../model/page.js';
import type { Settings } from '../../model/settings.js';
import type { Guard } from '../../network/guard.js';
import type { LiveSettings } from '../../settings/page-settings.js';
import { kindOf } from '../../site/endpoints.js';
import type { InputsRow, StoredInputs } from '../../store/page-inputs.js';
import type { PageRow } from '../../store/pages.js';
import type { Store } from '../../store/store.js';
import { revalidationBan } from '../bans.js';
import type { FreshReplies } from './fresh-replies.js';
import { InputCheck } from './input-check.js';

export interface RevalidatorParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly live: LiveSettings;
  readonly manners: RobotsCache;
  readonly guard: Guard;
  readonly replies: FreshReplies;
}

/** The ways to a page that take a browser. Each waits for a turn of its own unless it is given one. */
export interface Drawing {
  draw(how: { turn?: Turn; mayRoute: boolean }): Promise<Finding | Failure>;
  /** Whether the page reads as stored when its clock is so far ahead. */
  readsAlikeAfter(clockShift: number): Promise<boolean | Failure>;
}

type Outcome = Finding | Unchanged | Failure;

const LONGEST_UNDRAWN = { plain: 30 * DAY, readingTheClock: 7 * DAY };
/** The first few revalidations of a page follow a render so closely that another would tell little. */
const REVALIDATIONS_BEFORE_AUDITS = 3;
const AUDIT_CHANCE = 1 / 40;
/** It moves every field of a date. */
const CLOCK_SHIFT = 400 * DAY + 5 * HOUR + 17 * MINUTE + 23 * SECOND;
const RENDERS_BEFORE_ANOTHER_TRY = 8;
const UNCHANGED: Unchanged = { kind: 'unchanged', via: 'revalidate' };

/** Spares a page its render while all that it was made from is as it was. */
export class Revalidator {
  /** One page of a host learns at a time, so that the others need not render to learn the same. */
  readonly #learning = new Map<HostId, Promise<unknown>>();

  constructor(private readonly parts: RevalidatorParts) {}

  async look(page: PageRow, turn: Turn, drawing: Drawing): Promise<Outcome> {
    const { store, settings, live, guard, replies } = this.parts;
    const row = store.inputs.get(page.id);
    const bar = revalidationBan({ page, settings: live.settingsFor(page) }, row, store, Date.now());
    if (!row || bar) return keepResting(await drawing.draw({ turn, mayRoute: true }), row?.inputs);
    const closed = this.#disallowed(page, row.inputs);
    if (closed) return amend(await drawing.draw({ turn, mayRoute: true }), { unexplained: closed });

    const asking = { timeout: settings.timeout, isGuarded: guard.guards(page.url) };
    const check = new InputCheck(page, store.lessons, replies, asking);
    turn.sent();
    const [fault, isServed] = await Promise.all([
      check.ask(row.inputs.replies),
      !row.inputs.lacksOwnDocument || replies.servesPlainPage(page.requestUrl, asking),
    ]);
    if (fault) return fault;
    if (isServed !== true) return isServed || drawing.draw({ mayRoute: false });
    if (check.hasPassedDeadline()) return drawing.draw({ mayRoute: true });
    if (check.moved().length > 0) {
      const proof = await this.#alone(page, () => this.#learnMasks(page, check, drawing));
      if (proof) return proof;
      if (check.moved().length > 0) return noteRestless(await drawing.draw({ mayRoute: true }), check);
    }
    if (this.#untestedReads(page, row.inputs).length > 0) {
      const tested = await this.#alone(page, () => this.#testClock(page, row.inputs, drawing));
      if (tested) return tested;
    }
    return isAudited(row) ? this.#audit(page, row.inputs, check, drawing) : UNCHANGED;
  }

  /** A browser may load what robots.txt closes to a robot's own requests. */
  #disallowed(page: PageRow, { replies }: Inputs): string | undefined {
    const { origin } = new URL(page.url);
    const closed = replies.find(({ url }) => url.startsWith(`${origin}/`) && !this.parts.manners.allows(url));
    return closed && `needs ${closed.url.split('?', 1)[0]}, which robots.txt disallows`;
  }

  /** Returns the render that it took, if any. */
  async #learnMasks(page: PageRow, check: InputCheck, drawing: Drawing): Promise<Outcome | undefined> {
    const { lessons, versions } = this.parts.store;
    const masks = await check.study(textOf(versions.latestContent(page.id)?.blocks ?? []));
    if (!masks) return undefined;
    const proof = masks.every(({ isEvident }) => isEvident) ? undefined : await drawing.draw({ mayRoute: false });
    if (!proof || (proof.kind === 'finding' && proof.judgement?.isExact))
      for (const { name } of masks) lessons.set(page.hostId, 'mask', name);
    return proof;
  }

  #untestedReads(page: PageRow, { clockReads = [] }: Inputs): string[] {
    if (page.state !== 'ok') return [];
    return clockReads.filter((place) => !this.parts.store.lessons.has(page.hostId, 'clock', place));
  }

  async #testClock(page: PageRow, inputs: Inputs, drawing: Drawing): Promise<Outcome | undefined> {
    const places = this.#untestedReads(page, inputs);
    if (places.length === 0) return undefined;
    const readsAlike = await drawing.readsAlikeAfter(CLOCK_SHIFT);
    if (typeof readsAlike !== 'boolean') return readsAlike;
    if (!readsAlike) {
      const verdict = { unexplained: 'reads otherwise when the clock is set ahead', restsFor: 100 };
      return amend(await drawing.draw({ mayRoute: false }), verdict);
    }
    for (const place of places) this.parts.store.lessons.set(page.hostId, 'clock', place);
    return { kind: 'unchanged', via: 'render' };
  }

  /** Draws a page although its inputs are as they were. One change that they did not show ends the shortcut for its kind. */
  async #audit(page: PageRow, inputs: Inputs, check: InputCheck, drawing: Drawing): Promise<Outcome> {
    const finding = await drawing.draw({ mayRoute: false });
    if (finding.kind === 'failure' || !finding.judgement?.diff) return finding;
    // The edit may have come between the two.
    this.parts.replies.startPass();
    if ((await check.ask(inputs.replies)) || check.moved().length > 0) return finding;
    const reason = `${page.url} changed while all that it was made from stayed the same`;
    this.parts.store.lessons.set(page.hostId, 'no-revalidate', kindOf(page.url), reason);
    return finding;
  }

  #alone<Result>({ hostId }: PageRow, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#learning.get(hostId) ?? Promise.resolve()).then(work);
    const done = result
      .catch(() => {})
      .then(() => void (this.#learning.get(hostId) === done && this.#learning.delete(hostId)));
    this.#learning.set(hostId, done);
    return result;
  }
}

function isAudited({ inputs, drawnAt, revalidations }: InputsRow): boolean {
  const longest = inputs.clockReads?.length ? LONGEST_UNDRAWN.readingTheClock : LONGEST_UNDRAWN.plain;
  return (
    Date.now() - drawnAt > longest || (revalidations >= REVALIDATIONS_BEFORE_AUDITS && Math.random() < AUDIT_CHANCE)
  );
}

function amend(outcome: Finding | Failure, verdict: Pick<StoredInputs, 'unexplained' | 'restsFor'>): Finding | Failure {
  return outcome.kind === 'failure' ? outcome : { ...outcome, verdict };
}

function keepResting(outcome: Finding | Failure, before: StoredInputs | undefined): Finding | Failure {
  return before?.restsFor
    ? amend(outcome, { unexplained: before.unexplained, restsFor: before.restsFor - 1 })
    : outcome;
}

/** An input that never answers alike would cost a request at every visit, and spare no render. */
function noteRestless(outcome: Finding | Failure, check: InputCheck): Finding | Failure {
  const input =
    outcome.kind === 'finding' && !outcome.judgement?.diff && check.restless(outcome.reading.inputs?.replies ?? []);
  if (!input) return outcome;
  const unexplained = `gets another reply from ${input.url.split('?', 1)[0]} at every request`;
  return amend(outcome, { unexplained, restsFor: RENDERS_BEFORE_ANOTHER_TRY });
}

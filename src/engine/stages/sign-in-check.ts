import type { PageLoader } from '../../fetch/page-loader.js';
import type { HostHealth } from '../../hosts/host-health.js';
import { type Failure, failure } from '../../model/failure.js';
import { hasContent } from '../../model/page.js';
import { hostOf, withoutQueries } from '../../model/url.js';
import { DEFAULT_WATCH } from '../../model/watch.js';
import type { LiveWatches } from '../../settings/live-watches.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import type { Extracted } from '../../visit/results.js';
import { type Visit, type Visits, withRules } from '../../visit/visit.js';

/** So many sign-in walls in a row pause a site even if its other pages load, since those may be public. A stored page counts as three. */
const MOST_WALLS = 9;

export const SIGN_IN = 'sign-in';

/** Names the way in which a visit was turned away, if it was: by a sign-in page, a 403, or a redirect to some URL. */
export function wallIn(page: PageRow, outcome: Extracted | Failure): string | undefined {
  if (outcome.kind === 'failure')
    return outcome.fault === 'sign-in' ? SIGN_IN : outcome.status === 403 ? '403' : undefined;
  const { url } = outcome.address;
  if (url === page.url) return undefined;
  const namesPage = [...new URL(url).searchParams.values()].some((value) => value.includes(new URL(page.url).pathname));
  return hasContent(page) || namesPage || hostOf(url) !== hostOf(page.url) ? withoutQueries(url) : undefined;
}

/** A rule's steps would fail on a sign-in form, and so hide it. */
export function withoutSteps(visit: Visit): Visit {
  return visit.settings.rules.steps ? withRules(visit, { steps: undefined, waitFor: undefined }) : visit;
}

/**
 * Tells an expired sign-in from one page that this user may not see, by loading pages that worked before.
 * It pauses the host, unless another watch has pages there that this sign-in does not concern.
 */
export class SignInCheck {
  /** Both by watch and host. */
  readonly #walls = new Map<string, number>();
  readonly #checks = new Map<string, Promise<boolean>>();
  readonly #pauseReasons = new Set<string>();

  constructor(
    private readonly deps: {
      store: Tables<'pages'>;
      watches: LiveWatches;
      visits: Visits;
      loader: PageLoader;
      health: HostHealth;
      isSignedIn(url: string): boolean;
      /** A scripted sign-in deals with the walls that such a page meets. */
      isScripted(page: PageRow): boolean;
      notice(message: string, holds?: () => boolean): void;
    },
  ) {}

  succeeded(page: PageRow): void {
    if (this.#walls.size > 0) this.#walls.delete(this.#keyOf(page));
  }

  /** Whether a host that was given up for this reason does answer, and only lacks a sign-in. */
  hasPausedFor(reason: string): boolean {
    return this.#pauseReasons.has(reason);
  }

  /** Returns the failure to record, if the sign-in has expired. */
  async expiry(page: PageRow, outcome: Extracted | Failure): Promise<Failure | undefined> {
    const { isSignedIn, isScripted, health } = this.deps;
    if (outcome.kind === 'failure' && outcome.fault === 'signed-out') return this.#pause(page, outcome);
    const wall = isSignedIn(page.url) && !isScripted(page) ? wallIn(page, outcome) : undefined;
    if (!wall) return undefined;
    if (health.isGivenUp(page.hostId)) return this.#failureOf(page);
    return (await this.hasExpired(page, wall)) ? this.#pause(page, this.#failureOf(page)) : undefined;
  }

  /** Whether the wall that a page has met stands before the whole site. */
  hasExpired(page: PageRow, wall: string): Promise<boolean> {
    const key = this.#keyOf(page);
    if (wall === SIGN_IN) this.#walls.set(key, (this.#walls.get(key) ?? 0) + (hasContent(page) ? 3 : 1));
    const check = this.#checks.get(key) ?? this.#check(page, wall).finally(() => this.#checks.delete(key));
    this.#checks.set(key, check);
    return check;
  }

  async #check(page: PageRow, wall: string): Promise<boolean> {
    const { store, watches, visits, loader } = this.deps;
    const [reader, key] = [watches.readerOf(page), this.#keyOf(page)];
    const read = watches.pagesOf(reader)?.filter((holders) => watches.holdersOf({ holders })[0] === reader);
    const witnesses = store.pages.witnessesOn(page.hostId, page.id, read);
    let hasExpired = wall === SIGN_IN && (witnesses.length === 0 || (this.#walls.get(key) ?? 0) >= MOST_WALLS);
    for (const witness of witnesses) {
      if (hasExpired) break;
      const shown = await visits.run(witness, (visit) =>
        loader.loadAndExtract(withoutSteps(visit), { confirming: true }),
      );
      hasExpired = [wall, SIGN_IN].includes(wallIn(witness, shown) ?? '');
    }
    return hasExpired;
  }

  #pause(page: PageRow, expiry: Failure): Failure {
    const { watches, health, notice } = this.deps;
    const [reader, key] = [watches.readerOf(page), this.#keyOf(page)];
    if (health.isGivenUp(page.hostId)) return expiry;
    if (watches.on(page.hostId).some((other) => other !== reader && !other.isPaused)) return expiry;
    const isPaused = (): boolean => health.givenUp.has(page.hostId);
    if (!isPaused()) notice(`${hostOf(page.url)} is paused: ${expiry.reason}.`, isPaused);
    this.#walls.delete(key);
    this.#pauseReasons.add(expiry.reason);
    health.giveUp(page.hostId, expiry);
    return expiry;
  }

  #failureOf(page: PageRow): Failure {
    const { name } = this.deps.watches.readerOf(page);
    const login = `freshet login ${new URL(page.url).origin}${name === DEFAULT_WATCH ? '' : ` --watch ${name}`}`;
    return failure(
      `the sign-in has expired or is not accepted; run "${login}", or give new credentials`,
      'never',
      'sign-in',
    );
  }

  #keyOf(page: PageRow): string {
    return `${this.deps.watches.readerOf(page).id} ${page.hostId}`;
  }
}

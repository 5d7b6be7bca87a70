import type { PageLoader } from '../../fetch/page-loader.js';
import type { HostHealth } from '../../hosts/host-health.js';
import type { Failure } from '../../model/failure.js';
import type { HostId } from '../../model/page.js';
import { hostOf, withoutQueries } from '../../model/url.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import type { Extracted } from '../../visit/results.js';
import type { Visits } from '../../visit/visit.js';

/** So many sign-in walls in a row pause a site even if its other pages load, since those may be public. A stored page counts as three. */
const MOST_WALLS = 9;

const SIGN_IN = 'sign-in';

/** Names the way in which a visit was turned away, if it was: by a sign-in page, a 403, or a redirect to some URL. */
function wallIn(page: PageRow, outcome: Extracted | Failure): string | undefined {
  if (outcome.kind === 'failure')
    return outcome.fault === 'sign-in' ? SIGN_IN : outcome.status === 403 ? '403' : undefined;
  const { url } = outcome.address;
  if (url === page.url) return undefined;
  const namesPage = [...new URL(url).searchParams.values()].some((value) => value.includes(new URL(page.url).pathname));
  return page.state === 'ok' || namesPage || hostOf(url) !== hostOf(page.url) ? withoutQueries(url) : undefined;
}

/** Tells an expired sign-in from one page that this user may not see, by loading pages that worked before. It pauses the host. */
export class SignInCheck {
  readonly #walls = new Map<HostId, number>();
  readonly #checks = new Map<HostId, Promise<boolean>>();

  constructor(
    private readonly deps: {
      store: Tables<'pages'>;
      visits: Visits;
      loader: PageLoader;
      health: HostHealth;
      isSignedIn(url: string): boolean;
      notice(message: string): void;
    },
  ) {}

  succeeded({ hostId }: PageRow): void {
    this.#walls.delete(hostId);
  }

  async hasExpired(page: PageRow, outcome: Extracted | Failure): Promise<boolean> {
    const { isSignedIn, health } = this.deps;
    const { hostId } = page;
    const wall = isSignedIn(page.url) ? wallIn(page, outcome) : undefined;
    if (!wall) return false;
    if (health.isGivenUp(hostId)) return true;
    if (wall === SIGN_IN) this.#walls.set(hostId, (this.#walls.get(hostId) ?? 0) + (page.state === 'ok' ? 3 : 1));
    const check = this.#checks.get(hostId) ?? this.#check(page, wall).finally(() => this.#checks.delete(hostId));
    this.#checks.set(hostId, check);
    return check;
  }

  async #check(page: PageRow, wall: string): Promise<boolean> {
    const { store, visits, loader, health, notice } = this.deps;
    const witnesses = store.pages.witnessesOn(page.hostId, page.id);
    let hasExpired = wall === SIGN_IN && (witnesses.length === 0 || (this.#walls.get(page.hostId) ?? 0) >= MOST_WALLS);
    for (const witness of witnesses) {
      if (hasExpired) break;
      const shown = await visits.run(witness, (visit) => loader.loadAndExtract(visit, { confirming: true }));
      hasExpired = [wall, SIGN_IN].includes(wallIn(witness, shown) ?? '');
    }
    if (!hasExpired) return false;
    const { host, origin } = new URL(page.url);
    const reason = `the sign-in has expired or is not accepted; run "freshet login ${origin}", or give new credentials`;
    if (!health.givenUp.has(page.hostId)) notice(`${host} is paused: ${reason}.`);
    this.#walls.delete(page.hostId);
    health.giveUp(page.hostId, reason);
    return true;
  }
}

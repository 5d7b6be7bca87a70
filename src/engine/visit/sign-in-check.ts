import type { PageLoader } from '../../fetch/page-loader.js';
import type { HostHealth } from '../../hosts/host-health.js';
import type { Failure } from '../../model/failure.js';
import type { HostId } from '../../model/page.js';
import { hostOf, withoutQueries } from '../../model/url.js';
import type { Reading } from '../../reading/extracted.js';
import type { StoredCredentials } from '../../settings/credentials.js';
import type { PageRow } from '../../store/pages.js';
import type { Store } from '../../store/store.js';

export interface SignInParts {
  readonly store: Store;
  readonly credentials: StoredCredentials;
  readonly loader: PageLoader;
  readonly health: HostHealth;
  notice(message: string): void;
}

/** So many in a row pause a site even if its witnesses load, since those may be open to all. A stored page counts as three. */
const MOST_WALLS = 9;

const SIGN_IN = 'sign-in';

/** Equal for two visits that were turned away alike. Undefined for one that was not. */
function wallIn(page: PageRow, outcome: Reading | Failure): string | undefined {
  if (outcome.kind === 'failure')
    return outcome.fault === 'sign-in' ? SIGN_IN : outcome.status === 403 ? '403' : undefined;
  const { url } = outcome.address;
  if (url === page.url) return undefined;
  const namesPage = [...new URL(url).searchParams.values()].some((value) => value.includes(new URL(page.url).pathname));
  return page.state === 'ok' || namesPage || hostOf(url) !== hostOf(page.url) ? withoutQueries(url) : undefined;
}

/** Tells a page that is closed to this user from a sign-in that has expired, and pauses the host for the latter. */
export class SignIns {
  readonly #walls = new Map<HostId, number>();
  readonly #checks = new Map<HostId, Promise<boolean>>();

  constructor(private readonly parts: SignInParts) {}

  gotIn({ hostId }: PageRow): void {
    this.#walls.delete(hostId);
  }

  /** Takes what a visit came to. Some sites turn a stranger away by a plain redirect, or by a 403. */
  async hasExpired(page: PageRow, outcome: Reading | Failure): Promise<boolean> {
    const { credentials, health } = this.parts;
    const { hostId } = page;
    const wall = credentials.isSignedIn(page.url) ? wallIn(page, outcome) : undefined;
    if (!wall) return false;
    if (health.isGivenUp(hostId)) return true;
    if (wall === SIGN_IN) this.#walls.set(hostId, (this.#walls.get(hostId) ?? 0) + (page.state === 'ok' ? 3 : 1));
    const check = this.#checks.get(hostId) ?? this.#check(page, wall).finally(() => this.#checks.delete(hostId));
    this.#checks.set(hostId, check);
    return check;
  }

  async #check(page: PageRow, wall: string): Promise<boolean> {
    const { store, loader, health, notice } = this.parts;
    const witnesses = store.pages.witnessesOn(page.hostId, page.id);
    let hasExpired = wall === SIGN_IN && (witnesses.length === 0 || (this.#walls.get(page.hostId) ?? 0) >= MOST_WALLS);
    for (const witness of witnesses) {
      if (hasExpired) break;
      const reading = await loader.loadAgain(witness, store.versions.latestContent(witness.id));
      hasExpired = [wall, SIGN_IN].includes(wallIn(witness, reading) ?? '');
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

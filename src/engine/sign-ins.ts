import type { HostId } from '../model/page.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';
import type { HostHealth } from './host-health.js';
import type { StoredKeyring } from './keyring.js';
import type { PageLoader } from './page-loader.js';

export interface SignInParts {
  readonly store: Store;
  readonly keyring: StoredKeyring;
  readonly loader: PageLoader;
  readonly health: HostHealth;
  notice(message: string): void;
}

/** So many in a row pause a site even if its witnesses load, since those may be open to all. A stored page counts as three. */
const MOST_WALLS = 9;

/** Tells a page that is closed to this user from a sign-in that has expired, and pauses the host for the latter. */
export class SignIns {
  readonly #walls = new Map<HostId, number>();
  readonly #checks = new Map<HostId, Promise<boolean>>();

  constructor(private readonly parts: SignInParts) {}

  gotIn({ hostId }: PageRow): void {
    this.#walls.delete(hostId);
  }

  /** Takes a page that asked for a sign-in. */
  async hasExpired(page: PageRow): Promise<boolean> {
    const { keyring, health } = this.parts;
    const { hostId } = page;
    if (!keyring.isSignedIn(page.url)) return false;
    if (health.isGivenUp(hostId)) return true;
    this.#walls.set(hostId, (this.#walls.get(hostId) ?? 0) + (page.state === 'ok' ? 3 : 1));
    const check = this.#checks.get(hostId) ?? this.#check(page).finally(() => this.#checks.delete(hostId));
    this.#checks.set(hostId, check);
    return check;
  }

  async #check(page: PageRow): Promise<boolean> {
    const { store, loader, health, notice } = this.parts;
    const witnesses = store.pages.witnessesOn(page.hostId, page.id);
    let hasExpired = witnesses.length === 0 || (this.#walls.get(page.hostId) ?? 0) >= MOST_WALLS;
    for (const witness of witnesses) {
      if (hasExpired) break;
      const reading = await loader.loadAgain(witness, store.versions.latestContent(witness.id));
      hasExpired = reading.kind === 'failure' && reading.fault === 'sign-in';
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

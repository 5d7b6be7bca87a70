import type { Access, Session } from '../model/access.js';
import { privateAuthorities } from './authorities.js';
import { Gateway } from './gateway.js';
import { Guard } from './guard.js';
import { Proxies } from './proxies.js';

/** Where a run's credentials are kept. */
export interface Credentials {
  /** Returns the same object until the user signs in again. */
  access(): Access;
  /** Saves the session of a closing browser, which was started with `from`. */
  keep(session: Session, from: Access): void;
}

/** What a run's browser and its plain requests share: the guard, the proxy and the credentials. */
export class Network {
  readonly guard: Guard;
  readonly proxies: Proxies;
  readonly #gateways = new Map<boolean, Promise<Gateway>>();

  constructor(
    readonly credentials: Credentials,
    allowPrivate: boolean,
    /** The private hosts that have been let in, if several networks share them. */
    admitted?: Set<string>,
  ) {
    this.proxies = new Proxies(credentials.access().proxy);
    this.guard = new Guard({ allowPrivate, proxies: this.proxies }, admitted);
  }

  /** Returns undefined if connections need no guard, no proxy and no private authority. */
  async gateway(isGuarded: boolean): Promise<Gateway | undefined> {
    if (!isGuarded && !this.proxies.hasAny && privateAuthorities().length === 0) return undefined;
    const gateway = this.#gateways.get(isGuarded) ?? Gateway.open({ isGuarded, proxies: this.proxies });
    this.#gateways.set(isGuarded, gateway);
    return gateway;
  }

  async close(): Promise<void> {
    for (const gateway of this.#gateways.values()) (await gateway).close();
  }
}

import { type Access, readProxy, type Session } from '../model/access.js';
import { Gateway } from './gateway.js';
import { Guard } from './guard.js';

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
  readonly proxy: URL | undefined;
  readonly #gateways = new Map<boolean, Promise<Gateway>>();

  constructor(
    readonly credentials: Credentials,
    allowPrivate: boolean,
    /** The private hosts that have been let in, if several networks share them. */
    admitted?: Set<string>,
  ) {
    const { proxy } = credentials.access();
    this.proxy = proxy === undefined ? undefined : readProxy(proxy);
    this.guard = new Guard({ allowPrivate, hasProxy: this.proxy !== undefined }, admitted);
  }

  /** Returns undefined if connections need neither the guard nor a proxy. */
  async gateway(isGuarded: boolean): Promise<Gateway | undefined> {
    if (!isGuarded && !this.proxy) return undefined;
    const gateway = this.#gateways.get(isGuarded) ?? Gateway.open({ isGuarded, proxy: this.proxy });
    this.#gateways.set(isGuarded, gateway);
    return gateway;
  }

  async close(): Promise<void> {
    for (const gateway of this.#gateways.values()) (await gateway).close();
  }
}

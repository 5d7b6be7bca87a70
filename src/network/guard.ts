import QuickLRU from 'quick-lru';
import { MINUTE } from '../model/duration.js';
import { isPrivateHost } from './addresses.js';
import { lookupPublic } from './lookup.js';
import type { Proxies } from './proxies.js';

/** What the parts of a run ask of a guard. */
export type Guarding = Pick<Guard, 'isPrivate' | 'admit' | 'guards' | 'allowsRedirect'>;

/** Knows which hosts are private, and which of those a run may reach. */
export class Guard {
  readonly #admitted: Set<string>;
  readonly #lookups = new QuickLRU<string, Promise<boolean | undefined>>({ maxSize: 5000, maxAge: MINUTE });

  /** Behind a proxy, the proxy resolves names, so the guard can judge only literal addresses. */
  constructor(
    private readonly options: { readonly allowPrivate: boolean; readonly proxies: Proxies },
    admitted = new Set<string>(),
  ) {
    this.#admitted = admitted;
  }

  /** Returns undefined for a name that does not resolve. */
  async isPrivate(url: string): Promise<boolean | undefined> {
    const target = new URL(url);
    const { hostname } = target;
    return isPrivateHost(hostname) ?? (this.options.proxies.carries(target) ? false : this.#lookUp(hostname));
  }

  /**
   * Decides whether a URL may be requested. `isVouched` means that it is a private seed, or that a private page links to it.
   * After the answer `private`, plain requests may go to its host, and its pages may reach other private addresses.
   */
  async admit(url: string, isVouched: boolean): Promise<'private' | 'public' | 'refused'> {
    if (!(await this.isPrivate(url))) return 'public';
    if (!isVouched) return this.options.allowPrivate ? 'public' : 'refused';
    this.#admitted.add(new URL(url).host);
    return 'private';
  }

  /** Whether a page's requests must be kept away from private addresses. */
  guards(url: string): boolean {
    return !this.options.allowPrivate && !this.#admitted.has(new URL(url).host);
  }

  /** Whether a tab may follow a redirect. It may not if only one side is guarded, since they need different tabs. */
  async allowsRedirect(from: string, to: string): Promise<boolean> {
    const isVouched = this.#admitted.has(new URL(from).host);
    return (await this.admit(to, isVouched)) !== 'refused' && this.guards(to) === this.guards(from);
  }

  #lookUp(name: string): Promise<boolean | undefined> {
    const known = this.#lookups.get(name);
    if (known) return known;
    const isPrivate = new Promise<boolean | undefined>((resolve) =>
      lookupPublic(name, {}, (error) => resolve(error ? error.code === 'PRIVATE_ADDRESS' || undefined : false)),
    );
    this.#lookups.set(name, isPrivate);
    return isPrivate;
  }
}

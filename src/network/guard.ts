import { MINUTE } from '../model/duration.js';
import { keepRecent } from '../model/recent.js';
import { isPrivateHost } from './addresses.js';
import { lookupPublic } from './lookup.js';

const MOST_NAMES_REMEMBERED = 10_000;

/** Knows which hosts are private, and which of those a run may reach. */
export class Guard {
  readonly #admitted = new Set<string>();
  readonly #names = new Map<string, { isPrivate: Promise<boolean | undefined>; until: number }>();

  /** Behind a proxy, names are the proxy's to look up. */
  constructor(private readonly options: { readonly allowPrivate: boolean; readonly hasProxy: boolean }) {}

  /** Undefined for a name that does not resolve. */
  async isPrivate(url: string): Promise<boolean | undefined> {
    const { hostname } = new URL(url);
    return isPrivateHost(hostname) ?? (this.options.hasProxy ? false : this.#lookUp(hostname));
  }

  /**
   * Whether a URL may be requested. It is vouched for if the user gave it as a private one, or a private page leads to it.
   * `private` also opens its host to plain requests, and lets its pages reach other private addresses.
   */
  async admit(url: string, isVouched: boolean): Promise<'private' | 'public' | 'refused'> {
    if (!(await this.isPrivate(url))) return 'public';
    if (!isVouched) return this.options.allowPrivate ? 'public' : 'refused';
    this.#admitted.add(new URL(url).host);
    return 'private';
  }

  /** Whether what a URL leads to is kept from private addresses. */
  guards(url: string): boolean {
    return !this.options.allowPrivate && !this.#admitted.has(new URL(url).host);
  }

  /** Whether one tab may go on from a URL to another. A public page is never drawn in a tab that is not guarded. */
  async allowsRedirect(from: string, to: string): Promise<boolean> {
    const isVouched = this.#admitted.has(new URL(from).host);
    return (await this.admit(to, isVouched)) !== 'refused' && this.guards(to) === this.guards(from);
  }

  #lookUp(name: string): Promise<boolean | undefined> {
    const known = this.#names.get(name);
    if (known && known.until > Date.now()) return known.isPrivate;
    const isPrivate = new Promise<boolean | undefined>((resolve) =>
      lookupPublic(name, {}, (error) => resolve(error ? error.code === 'PRIVATE_ADDRESS' || undefined : false)),
    );
    keepRecent(this.#names, name, { isPrivate, until: Date.now() + MINUTE }, MOST_NAMES_REMEMBERED);
    return isPrivate;
  }
}

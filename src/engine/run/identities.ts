import type { Identity, Renderer } from '../../browser/renderer.js';
import { hashOf } from '../../model/hash.js';
import type { Settings } from '../../model/settings.js';
import { addressOf } from '../../model/url.js';
import type { Watch } from '../../model/watch.js';
import type { Guarding } from '../../network/guard.js';
import { HttpClient } from '../../network/http.js';
import { type Credentials, Network } from '../../network/network.js';
import { StoredCredentials } from '../../settings/credentials.js';
import type { LiveWatches } from '../../settings/live-watches.js';
import type { Fetch } from '../../site/fetch.js';
import { CredentialsFile, NO_ACCESS } from '../../store/credentials-file.js';

export interface Client extends Identity {
  readonly http: HttpClient;
}

const NO_CREDENTIALS: Credentials = { access: () => NO_ACCESS, keep: () => {} };

/**
 * Makes each request as the watch that it is for: with that watch's credentials, proxy, language and guard.
 * Watches that have no credentials and are otherwise alike share one identity, and so their tabs and connections.
 */
export class Identities {
  readonly #file: CredentialsFile;
  readonly #clients = new Map<string, Client>();
  readonly #credentials = new WeakMap<Watch, StoredCredentials>();
  readonly #latest = new WeakMap<Settings, { readonly access: object; readonly client: Client }>();
  readonly #admitted = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly watches: LiveWatches,
    private readonly signal: AbortSignal,
  ) {
    this.#file = new CredentialsFile(folder);
  }

  credentialsOf(watch: Watch): StoredCredentials {
    const credentials =
      this.#credentials.get(watch) ??
      new StoredCredentials(this.folder, { session: undefined }, true, watch.name, this.#file);
    this.#credentials.set(watch, credentials);
    return credentials;
  }

  of(watch: Watch): Client {
    const { name, settings } = watch;
    const access = this.#file.read(name);
    const latest = this.#latest.get(settings);
    if (latest?.access === access) return latest.client;
    const { emulation, click, allowPrivate } = settings;
    const isBare = access === NO_ACCESS;
    const key = hashOf(JSON.stringify([isBare ? null : name, access.proxy, emulation, click, allowPrivate]));
    let client = this.#clients.get(key);
    if (!client) {
      const network = new Network(isBare ? NO_CREDENTIALS : this.credentialsOf(watch), allowPrivate, this.#admitted);
      client = { key, network, emulation, click, http: new HttpClient(network, emulation.locale, this.signal) };
      this.#clients.set(key, client);
    }
    this.#latest.set(settings, { access, client });
    return client;
  }

  readonly isSignedIn = (url: string): boolean => this.credentialsOf(this.watches.readerOf({ url })).isSignedIn(url);

  readonly fetch: Fetch = (url, options) => this.#at(options.onBehalfOf ?? url).http.fetch(url, options);

  readonly guard: Guarding = {
    isPrivate: (url) => this.#at(url).network.guard.isPrivate(url),
    admit: (url, isVouched) => this.#at(url).network.guard.admit(url, isVouched),
    guards: (url) => this.#at(url).network.guard.guards(url),
    allowsRedirect: (from, to) => this.#at(from).network.guard.allowsRedirect(from, to),
  };

  /** A renderer that makes each load as the page's watch. */
  around(renderer: Renderer): Renderer {
    return {
      load: (request, control) => renderer.load(request, { identity: this.#at(request.url), ...control }),
      prepare: () => renderer.prepare(),
      close: () => renderer.close(),
    };
  }

  /** Call it once the browser is closed. */
  async close(): Promise<void> {
    const clients = [...this.#clients.values()];
    await Promise.allSettled(clients.map(({ http }) => http.close()));
    await Promise.all(clients.map(({ network }) => network.close()));
  }

  #at(url: string): Client {
    const { watches } = this;
    return this.of(watches.all.length === 1 ? watches.default : watches.readerOf({ url: addressOf(url)?.url ?? url }));
  }
}

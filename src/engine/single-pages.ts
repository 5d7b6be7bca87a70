import type { Page } from 'playwright';
import type { BrowserOptions } from '../browser/launch.js';
import { LocalRenderer } from '../browser/local-renderer.js';
import type { LoadResult } from '../browser/renderer.js';
import type { OpenedPage } from '../browser/saved-pages.js';
import { loadSignIn } from '../fetch/sign-in-load.js';
import { Throttle, type Turn } from '../frontier/throttle.js';
import { loadInTurns } from '../frontier/visit-turns.js';
import { RobotsCache } from '../hosts/robots-cache.js';
import { SYSTEM_CLOCK } from '../model/clock.js';
import { type Failure, failure } from '../model/failure.js';
import { fileReason, type HostId, SKIP_REASONS } from '../model/page.js';
import { missingVariable, readSecrets, variablesIn, variablesOf } from '../model/secrets.js';
import type { Settings } from '../model/settings.js';
import type { Snapshot } from '../model/snapshot.js';
import type { SignIn } from '../model/steps.js';
import { type Address, hostOf } from '../model/url.js';
import { HttpClient } from '../network/http.js';
import { Network } from '../network/network.js';
import { withDownloadRead } from '../reading/documents/file-load.js';
import type { StoredCredentials } from '../settings/credentials.js';
import { rulesFor } from '../settings/page-settings.js';
import { unpack } from '../store/packing.js';
import { resolveSeeds } from './run/seeds.js';

const ACROSS_THE_GUARD = failure('one of the two is on a private address, and the other is not', 'never');

/** No tab shows a document. */
interface OpenedDocument extends Omit<OpenedPage, 'page'> {
  readonly page?: undefined;
}

/** Renders pages one at a time and outside any crawl, but obeys robots.txt and the delay as a crawl does. */
export class SinglePages {
  readonly #network: Network;
  readonly #http: HttpClient;
  readonly #throttle: Throttle;
  readonly #robots: RobotsCache;
  readonly #renderer: LocalRenderer;
  readonly #hosts = new Map<string, HostId>();
  #page: Page | undefined;
  #signingIn: Promise<Failure | undefined> | Failure | undefined;

  constructor(
    browser: BrowserOptions,
    private readonly settings: Settings,
    private readonly credentials: StoredCredentials,
    private readonly signal: AbortSignal,
  ) {
    this.#network = new Network(credentials, settings.allowPrivate);
    this.#http = new HttpClient(this.#network, settings.emulation.locale, signal);
    this.#throttle = new Throttle(settings.delay);
    this.#robots = new RobotsCache(this.#http.fetch, this.#throttle, SYSTEM_CLOCK);
    this.#renderer = new LocalRenderer(browser, this.#network, (page) => {
      this.#page = page;
    });
  }

  /** Takes the spellings of one typed URL. */
  async open(choices: readonly [Address, ...Address[]]): Promise<OpenedPage | OpenedDocument | Failure> {
    const { settings, signal } = this;
    const { guard } = this.#network;
    const url = await this.#resolve(choices);
    const rules = rulesFor(url, settings.rules);
    const { waitFor, steps } = rules;
    const variables = variablesOf({ ...settings, rules });
    let refusal = missingVariable(variables) ?? (await this.#refusal(url));
    if (refusal) return refusal;
    const [throttle, host] = [this.#throttle, this.#hostOf(url)];
    const turn = (await throttle.wait(host, signal)) as Turn;
    const mayEnter = async (target: string): Promise<boolean> => {
      refusal = (await guard.allowsRedirect(url, target)) ? await this.#refusal(target) : ACROSS_THE_GUARD;
      return !refusal;
    };
    const request = { url, timeout: settings.timeout, freshSince: 0, confirming: true, isGuarded: guard.guards(url) };
    const result = await loadInTurns({ throttle, host, turn, signal }, (turns) =>
      this.#renderer.load(
        { ...request, waitFor, steps, variables },
        { ...turns, mayEnter, secrets: async () => readSecrets(variables) },
      ),
    );
    switch (result.kind) {
      case 'page':
        // The request names no rules, so the snapshot is whole.
        return { kind: 'page', snapshot: result.snapshot as Snapshot, page: this.#page as Page };
      case 'file':
        return documentOf(await withDownloadRead(result, rules, signal));
      case 'gone':
        return failure(`HTTP ${result.status}`, 'never');
      case 'redirect':
        return failure(`it redirects to ${result.url}: ${(refusal as Failure | undefined)?.reason}`, 'never');
      default:
        return result;
    }
  }

  /** Runs the watch's sign-in, once for all pages. The state is kept as the credentials keep it. */
  async signIn(choices: readonly [Address, ...Address[]]): Promise<Failure | undefined> {
    const { signIn } = this.settings;
    if (!signIn) return undefined;
    this.#signingIn ??= missingVariable(variablesIn(signIn.steps)) ?? this.#signIn(signIn, choices);
    return this.#signingIn;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#renderer.close(), this.#http.close()]);
    await this.#network.close();
  }

  async #signIn(signIn: SignIn, choices: readonly [Address, ...Address[]]): Promise<Failure | undefined> {
    const url = await this.#resolve(choices);
    const [throttle, host, signal] = [this.#throttle, this.#hostOf(url), this.signal];
    const turn = (await throttle.wait(host, signal)) as Turn;
    const options = { timeout: this.settings.timeout, isGuarded: this.#network.guard.guards(url) };
    const result = await loadInTurns({ throttle, host, turn, signal }, (turns) =>
      loadSignIn(this.#renderer, signIn, options, turns),
    );
    if ('kind' in result) return result;
    this.credentials.signedIn(result, variablesIn(signIn.steps));
    return undefined;
  }

  /** Picks the spelling to request, and gives its site the credentials. */
  async #resolve(choices: readonly [Address, ...Address[]]): Promise<string> {
    const [{ requestUrl: url } = choices[0]] = await resolveSeeds([choices], this.#network.guard, this.#http.fetch);
    this.credentials.assign([url]);
    return url;
  }

  async #refusal(url: string): Promise<Failure | undefined> {
    const robots = await this.#robots.rulesFor(url, this.#hostOf(url));
    if (robots.kind === 'failure') return robots;
    return robots.allows(url) ? undefined : failure(SKIP_REASONS.robots, 'never');
  }

  #hostOf(url: string): HostId {
    const id = this.#hosts.get(hostOf(url)) ?? this.#hosts.size + 1;
    this.#hosts.set(hostOf(url), id);
    return id;
  }
}

function documentOf(read: LoadResult): OpenedDocument | Failure {
  if (read.kind === 'page' && read.extraction)
    return { kind: 'page', snapshot: unpack(read.extraction.packedSnapshot) };
  const { mediaType, whyUnread } = read as Extract<LoadResult, { kind: 'file' }>;
  return failure(fileReason(mediaType, whyUnread), 'never');
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { Renderer, RouteMethod } from '../browser/renderer.js';
import { softErrorOf } from '../content/soft-error.js';
import type { Screening } from '../engine/visit/screening.js';
import type { Throttle, Turn } from '../frontier/throttle.js';
import { loadInTurns } from '../frontier/visit-turns.js';
import type { HostHealth } from '../hosts/host-health.js';
import type { RobotsCache } from '../hosts/robots-cache.js';
import type { Content } from '../model/block.js';
import { type Failure, failure, HOST_CLOSED } from '../model/failure.js';
import type { PageRules } from '../model/rules.js';
import type { Settings } from '../model/settings.js';
import { addressOf } from '../model/url.js';
import type { Guard } from '../network/guard.js';
import { hasDirective, type Reading, read } from '../reading/extracted.js';
import { ownFaults } from '../reading/input-faults.js';
import { passesOnSeed } from '../record/intake.js';
import type { StoredCredentials } from '../settings/credentials.js';
import type { LiveSettings } from '../settings/page-settings.js';
import type { Scope } from '../site/scope.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';

export interface PageLoaderParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly live: LiveSettings;
  readonly scope: Scope;
  readonly throttle: Throttle;
  readonly manners: RobotsCache;
  readonly health: HostHealth;
  readonly screening: Screening;
  readonly guard: Guard;
  readonly credentials: StoredCredentials;
  readonly renderer: Renderer;
  readonly signal: AbortSignal;
}

export interface Load {
  /** Without one, the load waits for its host. */
  readonly turn?: Turn | undefined;
  /** Past the cache, and waiting on everything. */
  readonly isConfirming?: boolean;
  readonly route?: RouteMethod;
  readonly clockShift?: number;
}

/** A routed page has no reply of its own, so whatever else it seems to be, a full load must show. */
function onlyPlainContent(page: PageRow, reading: Reading | Failure): Reading | Failure {
  if (reading.kind === 'failure') return failure(reading.reason, 'page', 'route');
  const isPlain =
    reading.kind === 'content' &&
    reading.address.url === page.url &&
    ownFaults(reading.snapshot).length === 0 &&
    !hasDirective(reading.snapshot, 'nofollow') &&
    !softErrorOf(reading.content, reading.snapshot);
  return isPlain ? reading : failure('the app draws no page of its own there', 'page', 'route');
}

/** Makes single loads of a page, each in its host's turn, and reads them. */
export class PageLoader {
  /** Replies cached before this time are not used. It moves whenever pages fall due. */
  freshSince = 0;

  constructor(private readonly parts: PageLoaderParts) {}

  async load(page: PageRow, stored: Content | undefined, how: Load): Promise<Reading | Failure> {
    const { renderer, settings, live, throttle, guard, credentials, signal } = this.parts;
    const { isConfirming: confirming = false, route, clockShift } = how;
    const turn = how.turn ?? (await throttle.wait(page.hostId, signal));
    if (!turn) return HOST_CLOSED;
    const request = {
      url: page.requestUrl,
      timeout: settings.timeout,
      freshSince: this.freshSince,
      confirming,
      isGuarded: guard.guards(page.url),
      waitFor: live.settingsFor(page).rules.waitFor,
      click: settings.click && !clockShift && (!confirming || how.turn !== undefined),
      route,
      clockShift,
    };
    const result = await loadInTurns({ throttle, host: page.hostId, turn, signal }, (turns) =>
      renderer.load(request, { ...turns, mayEnter: (url) => this.#mayEnter(page, url) }),
    );
    // One broken page's further tries say nothing of its host.
    if (!confirming)
      throttle.paceOf(page.hostId).saw(result.kind === 'failure' && result.retry === 'host', result.latency);
    const signedInAt = credentials.isSignedIn(page.url) ? page.url : undefined;
    const rulesFor = (url: string): PageRules => live.settingsFor({ url }).rules;
    const reading = read(result, { rulesFor, isSeed: page.isSeed === 1, stored, signedInAt });
    return result.via === 'route' ? onlyPlainContent(page, reading) : reading;
  }

  /** One more load within the same visit, past the cache. */
  async loadAgain(page: PageRow, stored: Content | undefined, pause = 0): Promise<Reading | Failure> {
    if (pause > 0) await sleep(pause, undefined, { signal: this.parts.signal });
    return this.load(page, stored, { isConfirming: true });
  }

  /** A target that is refused here is still recorded, and then waits or is skipped like any other page. */
  async #mayEnter(from: PageRow, url: string): Promise<boolean> {
    const { store, scope, manners, throttle, health, screening, guard } = this.parts;
    const address = addressOf(url);
    if (!address || (!passesOnSeed(from) && address.url !== from.url && scope.refusal(address.url, from.depth)))
      return false;
    const host = store.hosts.idFor(address.url);
    const isVouched = store.hosts.get(from.hostId).isPrivate;
    if (address.url !== from.url && (await screening.unsafe(address.url, host, { isSeed: 0, isVouched }))) return false;
    if (!(await guard.allowsRedirect(from.url, address.url))) return false;
    if (!health.isOpen(host) || throttle.isGivenUp(host)) return false;
    await manners.robotsFor(address.requestUrl, host);
    if (!manners.allows(address.requestUrl)) return false;
    if (host === from.hostId) return true;
    if (!throttle.isReady(host)) return false;
    throttle.take(host).sent();
    return true;
  }
}

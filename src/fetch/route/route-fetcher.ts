import type { Route, RouteMethod } from '../../browser/renderer.js';
import type { Turn } from '../../frontier/throttle.js';
import type { Content } from '../../model/block.js';
import { HOUR } from '../../model/duration.js';
import type { Failure } from '../../model/failure.js';
import type { HostId } from '../../model/page.js';
import { keepRecent } from '../../model/recent.js';
import type { Settings } from '../../model/settings.js';
import type { ContentReading, Reading } from '../../reading/extracted.js';
import { faultOfRoute } from '../../reading/route-check.js';
import type { LiveSettings } from '../../settings/page-settings.js';
import type { PageRow } from '../../store/pages.js';
import type { Store } from '../../store/store.js';
import { routeBan } from '../bans.js';
import type { PageLoader } from '../page-loader.js';
import { Leftovers } from './stale-state.js';

export interface RoutingParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly live: LiveSettings;
  readonly loader: PageLoader;
  /** Whether the pages under way are the last that the run knows of. */
  isEnding(): boolean;
  notice(message: string): void;
}

/** How far one host's router is trusted, by one method. */
interface Trust {
  readonly method: RouteMethod;
  readonly firstChecks: Promise<unknown>[];
  /** The longest chain of routes whose end has been checked, or is being so. */
  checkedDepth: number;
  taken: number;
  /** Routes that showed by themselves that they had gone astray. */
  astray: number;
  hasEnded?: true;
}

/** A page that a route drew within this time is put right in silence. An older one may have changed since. */
export const TIME_IN_DOUBT: number = HOUR;
const FIRST_CHECKS = 3;
const MOST_HOSTS_REMEMBERED = 100;

const untried = (method: RouteMethod): Trust => ({ method, firstChecks: [], checkedDepth: 0, taken: 0, astray: 0 });

/** Takes pages through their app's own router, for as long as that gives what a full load does. */
export class Routing {
  readonly #hosts = new Map<HostId, { trust: Trust; readonly leftovers: Leftovers }>();

  constructor(private readonly parts: RoutingParts) {}

  /** `readsAsStored` is given for a page that has content. A route alone never brings a change. */
  async load(
    page: PageRow,
    stored: Content | undefined,
    turn: Turn | undefined,
    readsAsStored?: (reading: ContentReading) => boolean,
  ): Promise<Reading | Failure> {
    const { store, live, loader } = this.parts;
    if (routeBan({ page, settings: live.settingsFor(page) }, store, Date.now()))
      return loader.load(page, stored, { turn });
    const { trust, leftovers } = this.#hostOf(page);
    const loadInFull = async (): Promise<Reading | Failure> => this.#noted(page, await loader.load(page, stored, {}));
    const reading = await loader.load(page, stored, { turn, route: trust.method });

    if (reading.kind === 'failure' && reading.fault === 'route')
      return this.#fallBack(page, stored, trust, reading.reason);
    if (reading.kind !== 'content' || !reading.route) return this.#noted(page, reading);
    const isConfirmed = readsAsStored?.(reading);
    if (!isConfirmed) {
      if (leftovers.repeatsAnother(reading)) return this.#fallBack(page, stored, trust, 'the app draws another page');
      if (trust.firstChecks.length >= FIRST_CHECKS) await Promise.allSettled(trust.firstChecks);
      if (trust.hasEnded) return loadInFull();
      if (
        isConfirmed === false ||
        this.#needsCheck(trust, reading.route) ||
        leftovers.mayHoldSome(reading, reading.route.from)
      ) {
        trust.checkedDepth = Math.max(trust.checkedDepth, reading.route.depth);
        const check = this.#check(page, reading, trust, () => loader.load(page, stored, {}));
        if (trust.firstChecks.length < FIRST_CHECKS)
          trust.firstChecks.push(
            check.then(
              () => {},
              () => {},
            ),
          );
        return this.#noted(page, await check);
      }
    }
    trust.taken++;
    return this.#noted(page, reading);
  }

  /** State piles up along a chain of routes, so it is ever longer chains that are checked, and the end of each. */
  #needsCheck({ firstChecks, checkedDepth }: Trust, { depth, isLast }: Route): boolean {
    if (firstChecks.length < FIRST_CHECKS || isLast) return true;
    return depth >= Math.max(4 * checkedDepth, 8) || (depth > checkedDepth && this.parts.isEnding());
  }

  /** Returns the last full load. */
  async #check(
    page: PageRow,
    routed: ContentReading,
    trust: Trust,
    load: () => Promise<Reading | Failure>,
  ): Promise<Reading | Failure> {
    for (const loads: ContentReading[] = []; ; ) {
      const reading = await load();
      if (reading.kind === 'failure') return reading;
      const isHere = reading.kind === 'content' && reading.address.url === page.url;
      if (isHere) loads.push(reading);
      const fault = isHere ? faultOfRoute(routed, loads) : 'drew a page where a full load finds none';
      if (fault === undefined) continue;
      if (fault) this.#end(page, trust, `a route to ${page.url} ${fault}, against a full load`, true);
      return reading;
    }
  }

  /** A dead link or a second name for a page is no fault of the router. */
  async #fallBack(
    page: PageRow,
    stored: Content | undefined,
    trust: Trust,
    reason: string,
  ): Promise<Reading | Failure> {
    const reading = await this.parts.loader.load(page, stored, {});
    const isOwnPage = reading.kind === 'content' && !this.#hostOf(page).leftovers.repeatsAnother(reading);
    if (isOwnPage && ++trust.astray >= 3 + trust.taken) this.#end(page, trust, `routes go astray: ${reason}`, false);
    return this.#noted(page, reading);
  }

  #end(page: PageRow, trust: Trust, reason: string, castsDoubt: boolean): void {
    const { store, notice } = this.parts;
    if (castsDoubt) store.inputs.doubtRouted(page.hostId, Date.now() - TIME_IN_DOUBT);
    if (trust.hasEnded) return;
    trust.hasEnded = true;
    const hasOtherWay = trust.method === 'history' && trust.taken === 0 && !page.url.includes('#');
    if (hasOtherWay) this.#hostOf(page).trust = untried('link');
    else {
      store.lessons.set(page.hostId, 'no-route', '', reason);
      this.#hosts.delete(page.hostId);
      if (castsDoubt && trust.taken > 0) notice(`${new URL(page.url).host} is loaded in full from now on: ${reason}.`);
    }
  }

  #noted(page: PageRow, reading: Reading | Failure): Reading | Failure {
    if (reading.kind === 'content' && reading.inputs?.hasRouter)
      this.#hostOf(page).leftovers.note(reading, reading.route?.from);
    return reading;
  }

  #hostOf({ hostId }: PageRow): { trust: Trust; readonly leftovers: Leftovers } {
    const host = this.#hosts.get(hostId) ?? { trust: untried('history'), leftovers: new Leftovers() };
    keepRecent(this.#hosts, hostId, host, MOST_HOSTS_REMEMBERED);
    return host;
  }
}

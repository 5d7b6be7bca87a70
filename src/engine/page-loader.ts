import { setTimeout as sleep } from 'node:timers/promises';
import type { Turn, Workbench } from '../frontier/workbench.js';
import type { Content } from '../model/block.js';
import { type Failure, failure } from '../model/failure.js';
import type { Settings } from '../model/settings.js';
import { addressOf } from '../model/url.js';
import type { Scope } from '../site/scope.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';
import type { Visitor } from '../visit/visitor.js';
import type { HostHealth } from './host-health.js';
import { passesOnSeed } from './intake.js';
import type { Manners } from './manners.js';
import { type Reading, read } from './reading.js';
import type { RuleBook } from './rule-book.js';

export interface PageLoaderParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly ruleBook: RuleBook;
  readonly scope: Scope;
  readonly workbench: Workbench;
  readonly manners: Manners;
  readonly health: HostHealth;
  readonly visitor: Visitor;
  readonly signal: AbortSignal;
}

/** Makes single loads of a page, each in its host's turn, and reads them. */
export class PageLoader {
  /** Replies cached before this time are not used. It moves whenever pages fall due. */
  freshSince = 0;

  constructor(private readonly parts: PageLoaderParts) {}

  async load(page: PageRow, stored: Content | undefined, turn: Turn, confirming: boolean): Promise<Reading | Failure> {
    const { visitor, settings, ruleBook, signal } = this.parts;
    let wasSent = false;
    const onRequest = (): void => {
      wasSent = true;
      turn.sent();
    };
    const result = await visitor.visit(
      { url: page.requestUrl, timeout: settings.timeout, freshSince: this.freshSince, confirming },
      { signal, onRequest, mayEnter: (url) => this.#mayEnter(page, url) },
    );
    if (!wasSent) turn.sent();
    return read(result, { rulesFor: (url) => ruleBook.rulesFor(url), isSeed: page.isSeed === 1, stored });
  }

  /** One more load within the same visit, past the cache. */
  async loadAgain(page: PageRow, stored: Content | undefined, pause = 0): Promise<Reading | Failure> {
    if (pause > 0) await sleep(pause, undefined, { signal: this.parts.signal });
    const turn = await this.parts.workbench.wait(page.hostId, this.parts.signal);
    return turn ? this.load(page, stored, turn, true) : failure('the host went down', 'host');
  }

  /** A target that is refused here is still recorded, and then waits or is skipped like any other page. */
  async #mayEnter(from: PageRow, url: string): Promise<boolean> {
    const { store, scope, manners, workbench, health } = this.parts;
    const address = addressOf(url);
    if (!address || (!passesOnSeed(from) && address.url !== from.url && scope.refusal(address.url, from.depth)))
      return false;
    const host = store.hosts.idFor(address.url);
    if (!health.isOpen(host) || workbench.isGivenUp(host)) return false;
    await manners.robotsFor(address.requestUrl, host);
    if (!manners.allows(address.requestUrl)) return false;
    if (host === from.hostId) return true;
    if (!workbench.isReady(host)) return false;
    workbench.take(host).sent();
    return true;
  }
}

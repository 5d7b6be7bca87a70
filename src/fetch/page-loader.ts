import type { LoadRequest, LoadResult, Renderer } from '../browser/renderer.js';
import type { Throttle } from '../frontier/throttle.js';
import { loadInTurns } from '../frontier/visit-turns.js';
import type { RedirectGate } from '../hosts/redirect-gate.js';
import { type Failure, HOST_CLOSED } from '../model/failure.js';
import { missingVariable, readSecrets, variablesOf } from '../model/secrets.js';
import type { Guarding } from '../network/guard.js';
import type { Extractor } from '../reading/extractor.js';
import type { Extracted } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';
import { MissingPages } from './missing-pages.js';
import type { OnStall, TabSlots } from './tab-slots.js';

type LoadOptions = Partial<Pick<LoadRequest, 'confirming' | 'click' | 'route' | 'clockShift' | 'allowedWrites'>>;

/** Has the browser make one load of a visit's page, in its host's turn. */
export class PageLoader {
  readonly #missing = new MissingPages();

  constructor(
    private readonly renderer: Renderer,
    private readonly throttle: Throttle,
    private readonly guard: Guarding,
    private readonly redirects: RedirectGate,
    private readonly extractor: Extractor,
    private readonly tabs: TabSlots,
  ) {}

  /** A load beside the one that is fetched, to confirm or to check something. */
  async loadAndExtract(visit: Visit, options?: LoadOptions): Promise<Extracted | Failure> {
    return this.extractor.extract(await this.load(visit, options), visit);
  }

  async load(visit: Visit, options: LoadOptions = {}): Promise<LoadResult> {
    const load = (how: Partial<LoadRequest>): Promise<LoadResult> =>
      this.tabs.use(visit, (onStall) => this.#load(visit, how, onStall));
    return this.#missing.judge(await load(options), visit, async (url) =>
      this.redirects.mayProbe(url) ? load({ url, waitFor: undefined }) : undefined,
    );
  }

  async #load(visit: Visit, options: Partial<LoadRequest>, onStall: OnStall): Promise<LoadResult> {
    const { page, settings, deadline, freshSince } = visit;
    const { throttle } = this;
    const variables = variablesOf(settings);
    const missing = missingVariable(variables);
    if (missing) return { ...missing, via: 'render' };
    const turn = await visit.takeTurn();
    if (!turn) return { ...HOST_CLOSED, via: 'render' };
    const request = {
      url: page.requestUrl,
      timeout: settings.timeout,
      patience: throttle.stalls.patienceWith(page.hostId),
      waitFor: settings.rules.waitFor,
      steps: settings.rules.steps,
      variables,
      rules: settings.rules,
      isGuarded: this.guard.guards(page.url),
      freshSince,
      confirming: false,
      keepsSources: settings.parse,
      ...options,
    };
    const result = await loadInTurns({ throttle, host: page.hostId, turn, signal: deadline.signal }, (turns) =>
      this.renderer.load(request, {
        ...turns,
        onStall,
        secrets: async () => readSecrets(variables),
        awaitTurn: (first) => deadline.excluding(turns.awaitTurn(first)),
        mayEnter: (url) => this.redirects.mayFollow(page, url),
      }),
    );
    // One broken page's further tries say nothing about its host.
    if (!request.confirming)
      throttle.paceOf(page.hostId).saw(result.kind === 'failure' && result.retry === 'host', result.latency);
    return result;
  }
}

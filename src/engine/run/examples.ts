import type { Renderer } from '../../browser/renderer.js';
import type { Throttle } from '../../frontier/throttle.js';
import { loadInTurns } from '../../frontier/visit-turns.js';
import type { PoliteFetcher } from '../../hosts/polite-fetcher.js';
import { FreshetError } from '../../model/errors.js';
import { type Failure, HOST_CLOSED } from '../../model/failure.js';
import { NO_RULES } from '../../model/rules.js';
import type { Settings } from '../../model/settings.js';
import { readTypedUrl } from '../../model/url.js';
import type { Guarding } from '../../network/guard.js';
import { excerptOf } from '../../planning/ordering.js';
import { extractLoad } from '../../reading/extractor.js';
import type { Fetch } from '../../site/fetch.js';
import type { Tables } from '../../store/store.js';
import type { Extracted } from '../../visit/results.js';
import { resolveSeeds } from './seeds.js';

/** Renders each of a topic's example pages once, and keeps its text. An example is no seed, so it may be on any site. */
export class ExampleReader {
  constructor(
    private readonly deps: {
      store: Tables<'pages' | 'hosts' | 'excerpts'>;
      settings: Pick<Settings, 'topicExamples' | 'timeout'>;
      polite: PoliteFetcher;
      throttle: Throttle;
      guard: Guarding;
      renderer: Renderer;
      fetch: Fetch;
      signal: AbortSignal;
    },
  ) {}

  async readNew(): Promise<void> {
    const { store, settings, guard, fetch } = this.deps;
    for (const typed of settings.topicExamples.filter((example) => store.excerpts.get(example) === undefined)) {
      const [address] = await resolveSeeds([readTypedUrl(typed)], guard, fetch, store);
      const page = await this.#render(address?.requestUrl ?? typed);
      if (page.kind !== 'content') {
        const reason = 'reason' in page ? page.reason : 'it leads to no web page that may be visited';
        const message = `Could not read the example ${typed} (${reason}); the settings stay as they were.`;
        throw new FreshetError('failure', message);
      }
      store.excerpts.set(typed, excerptOf(page.content));
    }
  }

  async #render(url: string): Promise<Extracted | Failure> {
    const { store, settings, polite, throttle, guard, renderer, signal } = this.deps;
    const robots = await polite.permit(url);
    if (robots.kind === 'failure') return robots;
    const turn = await polite.turnFor(url);
    if (!turn) return HOST_CLOSED;
    const mayEnter = async (target: string): Promise<boolean> =>
      (await guard.allowsRedirect(url, target)) && (await polite.permit(target)).kind === 'robots';
    const request = { url, timeout: settings.timeout, freshSince: 0, confirming: false, isGuarded: guard.guards(url) };
    const load = await loadInTurns({ throttle, host: store.hosts.idFor(url), turn, signal }, (turns) =>
      renderer.load(request, { ...turns, mayEnter }),
    );
    if (load.kind === 'failure') return polite.failed(url, load);
    // The user's selectors are meant for the crawl's own sites, so none applies here.
    const expected = { isSeed: true, isSignedIn: false, stored: (): undefined => undefined };
    return extractLoad(load, { ...expected, url, signal, rulesFor: () => NO_RULES });
  }
}

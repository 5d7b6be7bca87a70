import type { Fetched } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';
import type { Fetcher } from './fetcher.js';
import type { PageLoader } from './page-loader.js';

/** Loads the page in full, in a browser. */
export class RenderFetcher implements Fetcher {
  readonly via = 'render';

  constructor(private readonly loader: PageLoader) {}

  fetch(visit: Visit): Promise<Fetched> {
    return this.loader.load(visit, { confirming: !visit.isFirstTry, click: visit.settings.click });
  }
}

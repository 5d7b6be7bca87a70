import type { Request, RequestProvider } from '@crawlee/basic';
import { Frontier } from '../frontier/frontier.js';
import { DEFAULTS } from '../model/choices.js';
import { checkSettings, type SettingsInput } from '../model/settings.js';
import { STRATEGIES } from '../order/strategies.js';

export type RequestQueueOptions = Pick<SettingsInput, 'strategy' | 'recomputeEvery'>;

/** Typed as Crawlee's `requestQueue` option demands. It has the methods of Crawlee's `IRequestManager`, and no others. */
export type OrderedRequestQueue = RequestProvider & {
  /** Options for `enqueueLinks` that tell the queue which page the links are on. */
  linksFrom(request: Request): { requestQueue: RequestProvider };
};

export async function createRequestQueue(options: RequestQueueOptions = {}): Promise<OrderedRequestQueue> {
  const { strategy, recomputeEvery } = checkSettings(options);
  const { OrderedQueue } = await import('../frontier/ordered-queue.js');
  const createStrategy = STRATEGIES[strategy ?? DEFAULTS.strategy];
  const frontier = new Frontier((context) =>
    createStrategy({ ...context, recomputeEvery: recomputeEvery ?? undefined }),
  );
  return new OrderedQueue(frontier) as unknown as OrderedRequestQueue;
}

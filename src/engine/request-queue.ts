import type { Request, RequestProvider } from '@crawlee/basic';
import { checkSettings } from '../model/check-settings.js';
import { FreshetError } from '../model/errors.js';
import { checkTopic, resolveSettings, type SettingsInput } from '../model/settings.js';
import { siteOf } from '../model/url.js';
import { createFrontier } from '../planning/ordering.js';
import { type StrategyOption, splitStrategy } from './options.js';

export type RequestQueueOptions = Pick<SettingsInput, 'recomputeEvery' | 'topic'> & StrategyOption;

/** Typed as Crawlee's `requestQueue` option demands. It has the methods of Crawlee's `IRequestManager`, and no others. */
export type OrderedRequestQueue = RequestProvider & {
  /** Options for `enqueueLinks` that tell the queue which page the links are on, and for a topic what the page says. */
  linksFrom(request: Request, text?: string): { requestQueue: RequestProvider };
};

const OPTIONS = ['strategy', 'recomputeEvery', 'topic'];

export async function createRequestQueue(options: RequestQueueOptions = {}): Promise<OrderedRequestQueue> {
  const [own, rest] = splitStrategy(options);
  const given = checkSettings(rest);
  const [other] = Object.keys(given).filter((name) => !OPTIONS.includes(name));
  if (other)
    throw new FreshetError(
      'usage',
      `The queue takes only ${OPTIONS.join(', ')}; "${other}" is the crawler's business.`,
    );
  const settings = resolveSettings(given);
  checkTopic(settings, given);
  const { OrderedQueue } = await import('../frontier/ordered-queue.js');
  const urlOf = (page: number): string => queue.urlOf(page);
  const frontier = createFrontier(
    () => ({
      urlOf,
      siteOf: (page) => (URL.canParse(urlOf(page)) ? siteOf(urlOf(page)) : ''),
      textOf: (page): string => queue.textOf(page),
    }),
    settings,
    { own },
  );
  const queue: InstanceType<typeof OrderedQueue> = new OrderedQueue(frontier);
  return queue as unknown as OrderedRequestQueue;
}

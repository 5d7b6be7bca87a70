import type { Renderer } from '../../browser/renderer.js';
import type { Throttle } from '../../frontier/throttle.js';
import { loadInTurns } from '../../frontier/visit-turns.js';
import type { PoliteFetcher } from '../../hosts/polite-fetcher.js';
import { FreshetError } from '../../model/errors.js';
import { type Failure, HOST_CLOSED } from '../../model/failure.js';
import { NO_RULES } from '../../model/rules.js';
import type { Settings } from '../../model/settings.js';
import { readTypedUrl } from '../../model/url.js';
import type { Guard } from '../../network/guard.js';
import { excerptOf } from '../../planning/ordering.js';
import { type Reading, read } from '../../reading/extracted.js';
import type { Fetch } from '../../site/fetch.js';
import type { Store } from '../../store/store.js';
import { chooseSchemes, hasAnsweredIn, vouchForTyped } from './seeds.js';

export interface ExampleParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly errands: PoliteFetcher;
  readonly throttle: Throttle;
  readonly guard: Guard;
  readonly renderer: Renderer;
  readonly fetch: Fetch;
  readonly signal: AbortSignal;
}

/** The text of each example page. One is rendered once and then kept. It is no seed, so it may be on any site. */
export async function readExamples(parts: ExampleParts): Promise<string[]> {
  const { store, settings, fetch } = parts;
  for (const typed of settings.topicExamples.filter((example) => store.excerpts.get(example) === undefined)) {
    const choices = [readTypedUrl(typed)];
    await vouchForTyped(choices, parts.guard);
    const [address] = await chooseSchemes(choices, hasAnsweredIn(store), fetch);
    const reading = await render(address?.requestUrl ?? typed, parts);
    if (reading.kind !== 'content') {
      const reason = 'reason' in reading ? reading.reason : 'it leads to no web page that may be visited';
      throw new FreshetError(
        'failure',
        `Could not read the example ${typed} (${reason}); the settings stay as they were.`,
      );
    }
    store.excerpts.set(typed, excerptOf(reading.content));
  }
  return keptExamples(store, settings);
}

export function keptExamples(store: Store, { topicExamples }: Pick<Settings, 'topicExamples'>): string[] {
  return topicExamples.flatMap((example) => store.excerpts.get(example) ?? []);
}

async function render(
  url: string,
  { store, settings, errands, throttle, guard, renderer, signal }: ExampleParts,
): Promise<Reading | Failure> {
  const robots = await errands.clear(url);
  if (robots.kind === 'failure') return robots;
  const turn = await errands.turnFor(url);
  if (!turn) return HOST_CLOSED;
  const mayEnter = async (target: string): Promise<boolean> =>
    (await guard.allowsRedirect(url, target)) && (await errands.clear(target)).kind === 'robots';
  const request = { url, timeout: settings.timeout, freshSince: 0, confirming: false, isGuarded: guard.guards(url) };
  const result = await loadInTurns({ throttle, host: store.hosts.idFor(url), turn, signal }, (turns) =>
    renderer.load(request, { ...turns, mayEnter }),
  );
  if (result.kind === 'failure') return errands.failed(url, result);
  // The selectors are meant for the crawl's own sites.
  return read(result, { rulesFor: () => NO_RULES, isSeed: true, stored: undefined });
}

import { textOf } from '../model/block.js';
import { type Failure, failure } from '../model/failure.js';
import type { Snapshot } from '../model/snapshot.js';
import { siteOf } from '../model/url.js';
import type { Tables } from '../store/store.js';
import type { ExtractedContent } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';

/** The site's own scripts and data that failed to load. A refusal, or another site's failure, is too common to count. */
export function ownFaults({ url, failedInputs }: Snapshot): string[] {
  return failedInputs
    .filter(({ endpoint, wasRefused }) => !wasRefused && siteOf(endpoint) === siteOf(url))
    .map(({ endpoint }) => endpoint);
}

export function inputFailure(endpoint: string): Failure {
  return failure(`the page could not load ${endpoint}`, 'page');
}

/** Keeps a page that was rendered without some of its data from becoming a version. */
export class InputFaults {
  /** These endpoints failed at every try of some page, so they are no reason to try another page again. */
  readonly #broken = new Set<string>();

  constructor(private readonly store: Tables<'snapshots' | 'versions'>) {}

  /** A page that has no version to compare with is taken as it is at the last try. */
  checkFirst({ snapshot }: ExtractedContent, { isLastTry }: Visit): Failure | undefined {
    const faults = ownFaults(snapshot).filter((endpoint) => !this.#broken.has(endpoint));
    if (faults[0] && !isLastTry) return inputFailure(faults[0]);
    for (const endpoint of faults) this.#broken.add(endpoint);
    return undefined;
  }

  /** A change that comes with a newly failing request is believed only at the last try, and only if the page has not shrunk. */
  checkChange({ snapshot, content }: ExtractedContent, { page, isLastTry }: Visit): Failure | undefined {
    const harmless = this.store.snapshots.harmlessFaults(page.id);
    const fault = snapshot.failedInputs.find(({ endpoint }) => !harmless.includes(endpoint));
    if (!fault) return undefined;
    const stored = this.store.versions.latestContent(page.id)?.blocks ?? [];
    return isLastTry && textOf(content.blocks).length >= textOf(stored).length
      ? undefined
      : inputFailure(fault.endpoint);
  }
}

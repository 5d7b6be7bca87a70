import { type Block, textOf } from '../model/block.js';
import { type Failure, failure } from '../model/failure.js';
import type { Snapshot } from '../model/snapshot.js';
import { siteOf } from '../model/url.js';
import type { PageRow } from '../store/pages.js';
import type { Snapshots } from '../store/snapshots.js';
import type { ContentReading } from './extracted.js';

/** The site's own scripts and data that met a passing fault. Refusals and other sites' faults are everyday noise. */
export function ownFaults({ url, failedInputs }: Snapshot): string[] {
  return failedInputs
    .filter(({ endpoint, wasRefused }) => !wasRefused && siteOf(endpoint) === siteOf(url))
    .map(({ endpoint }) => endpoint);
}

export function inputFailure(endpoint: string): Failure {
  return failure(`the page could not load ${endpoint}`, 'page');
}

/** Keeps a page that was drawn without some of its data from becoming a version. */
export class InputFaults {
  /** These failed at every try of some page, and are no reason to try another again. */
  readonly #broken = new Set<string>();

  constructor(private readonly snapshots: Snapshots) {}

  /** With nothing to compare it with, a page is taken as it is at the last try. */
  checkFirst({ snapshot }: ContentReading, isLastTry: boolean): Failure | undefined {
    const faults = ownFaults(snapshot).filter((endpoint) => !this.#broken.has(endpoint));
    if (faults[0] && !isLastTry) return inputFailure(faults[0]);
    for (const endpoint of faults) this.#broken.add(endpoint);
    return undefined;
  }

  /** A difference that comes with a new fault is believed only at the last try, and only if the page has not shrunk. */
  checkChange(
    page: PageRow,
    { snapshot, content }: ContentReading,
    stored: readonly Block[],
    isLastTry: boolean,
  ): Failure | undefined {
    const harmless = this.snapshots.harmlessFaults(page.id);
    const fault = snapshot.failedInputs.find(({ endpoint }) => !harmless.includes(endpoint));
    const isBelieved = !fault || (isLastTry && textOf(content.blocks).length >= textOf(stored).length);
    return isBelieved ? undefined : inputFailure(fault.endpoint);
  }
}

import type { PageLoader } from '../../fetch/page-loader.js';
import { textOf } from '../../model/block.js';
import type { Clock } from '../../model/clock.js';
import { SECOND } from '../../model/duration.js';
import { type Failure, failure } from '../../model/failure.js';
import type { SettingsFor } from '../../model/settings.js';
import { inputFailure, ownFaults } from '../../reading/classify.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import type { Tables } from '../../store/store.js';
import { type Extracted, type ExtractedContent, type Finding, isContentAt } from '../../visit/results.js';
import type { Visit } from '../../visit/visit.js';

const CONFIRMING = { confirming: true };
const INCONSISTENT = failure('the page answers differently from one load to the next', 'page');

/** The compare stage: holds a load against what is stored, and renders the page again until a difference is confirmed. */
export class CompareStage {
  /** These failed at every try of some page, so they are no reason to try another page again. */
  readonly #brokenEndpoints = new Set<string>();

  constructor(
    private readonly deps: {
      store: Tables<'pages' | 'snapshots' | 'versions'>;
      settingsFor: SettingsFor;
      loader: PageLoader;
      comparer: VersionComparer;
      clock: Clock;
    },
  ) {}

  async compare(first: Extracted | Failure, visit: Visit): Promise<Finding | Failure> {
    const { page } = visit;
    if (first.kind === 'failure') return first;
    const hasContent = page.state === 'ok' && !visit.replacesVersion;
    if (hasContent || (page.state === 'file' && first.kind === 'gone')) {
      // That a stored page has gone or moved is believed only if a second load agrees.
      const load = isContentAt(page.url, first) ? first : await this.deps.loader.loadAndExtract(visit, CONFIRMING);
      if (load.kind === 'failure') return load;
      if (hasContent && isContentAt(page.url, load)) return this.#confirm(load, visit);
      return hasContent && load.kind !== first.kind ? INCONSISTENT : this.#accept(load, visit);
    }
    const fault = first.kind === 'content' ? this.#checkFirst(first, visit) : undefined;
    return fault ?? this.#accept(first, visit);
  }

  /** Loads a stored page until its loads settle whether it has changed. */
  async #confirm(first: ExtractedContent, visit: Visit): Promise<Finding | Failure> {
    const { loader, comparer, clock } = this.deps;
    for (let [last, loads] = [first, [first]]; ; loads = [...loads, last]) {
      const comparison = await comparer.compare(visit, loads);
      if (comparison.kind === 'failure') return comparison;
      if (comparison.kind === 'comparison') {
        const extracted = visit.settings.click && last !== first ? withClickedLinks(last, first) : last;
        return (comparison.diff && this.#checkChange(last, visit)) ?? { kind: 'finding', extracted, comparison };
      }
      if (comparison.mayBeClock) await clock.sleep(SECOND, visit.deadline.signal);
      const load = await loader.loadAndExtract(visit, CONFIRMING);
      if (!isContentAt(visit.page.url, load)) return load.kind === 'failure' ? load : INCONSISTENT;
      last = load;
    }
  }

  /** Takes a load as it is. Where it ended at a page that had content earlier, it is compared with that content. */
  async #accept(extracted: Extracted, { page: visited, deadline }: Visit): Promise<Finding> {
    const { store, settingsFor, comparer } = this.deps;
    const target = extracted.address.url === visited.url ? undefined : store.pages.find(extracted.address.url);
    const page = extracted.address.url === visited.url ? visited : target && store.pages.get(target.id);
    if (extracted.kind !== 'content' || !page?.version || page.state === 'ok') return { kind: 'finding', extracted };
    const restoration = await comparer.compareRestored({ page, settings: settingsFor(page), deadline }, extracted);
    return { kind: 'finding', extracted, restoration };
  }

  /** A page that lacks some of its data becomes a first version only at the last try. */
  #checkFirst({ snapshot }: ExtractedContent, { isLastTry }: Visit): Failure | undefined {
    const faults = ownFaults(snapshot).filter((endpoint) => !this.#brokenEndpoints.has(endpoint));
    if (faults[0] && !isLastTry) return inputFailure(faults[0]);
    for (const endpoint of faults) this.#brokenEndpoints.add(endpoint);
    return undefined;
  }

  /** A change that comes with a newly failing request is believed only at the last try, and only if the page has not shrunk. */
  #checkChange({ snapshot, content }: ExtractedContent, { page, isLastTry }: Visit): Failure | undefined {
    const harmless = this.deps.store.snapshots.harmlessFaults(page.id);
    const fault = snapshot.failedInputs.find(({ endpoint }) => !harmless.includes(endpoint));
    if (!fault) return undefined;
    const stored = this.deps.store.versions.latestContent(page.id)?.blocks ?? [];
    return isLastTry && textOf(content.blocks).length >= textOf(stored).length
      ? undefined
      : inputFailure(fault.endpoint);
  }
}

/** Only the first load of a visit is clicked, so it alone has the links and inputs that the clicks revealed. */
function withClickedLinks(last: ExtractedContent, first: ExtractedContent): ExtractedContent {
  const links = [...last.snapshot.links, ...first.snapshot.links];
  return { ...last, snapshot: { ...last.snapshot, links }, inputs: first.inputs };
}

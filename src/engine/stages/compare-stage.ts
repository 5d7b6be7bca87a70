import { extractorKey } from '../../content/extractor-key.js';
import type { PageLoader } from '../../fetch/page-loader.js';
import { textOf } from '../../model/block.js';
import type { Clock } from '../../model/clock.js';
import { SECOND } from '../../model/duration.js';
import { type Failure, failure } from '../../model/failure.js';
import { hasContent } from '../../model/page.js';
import type { SettingsFor } from '../../model/settings.js';
import { stepsFromKey, stepsKey } from '../../model/steps.js';
import type { Baselines } from '../../reading/baselines.js';
import { inputFailure, ownFaults } from '../../reading/classify.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import type { Tables } from '../../store/store.js';
import {
  type Comparison,
  type Extracted,
  type ExtractedContent,
  type Finding,
  isContentAt,
  isDocument,
} from '../../visit/results.js';
import { type Visit, withRules } from '../../visit/visit.js';

const CONFIRMING = { confirming: true };
const INCONSISTENT = failure('the page answers differently from one load to the next', 'page');

interface Confirmed {
  readonly kind: 'confirmed';
  readonly extracted: ExtractedContent;
  readonly comparison: Comparison;
}

/** The compare stage: holds a load against what is stored, and renders the page again until a difference is confirmed. */
export class CompareStage {
  /** These failed at every try of some page, so they are no reason to try another page again. */
  readonly #brokenEndpoints = new Set<string>();

  constructor(
    private readonly deps: {
      store: Tables<'pages' | 'snapshots' | 'versions'>;
      settingsFor: SettingsFor;
      loader: PageLoader;
      baselines: Baselines;
      comparer: VersionComparer;
      clock: Clock;
    },
  ) {}

  /** Reads what is stored of the page under today's rules, since every stage from here on holds a load against that. */
  async prepare(visit: Visit): Promise<void> {
    if (visit.page.version > 0) await this.deps.baselines.update(visit);
  }

  async compare(loaded: Extracted | Failure, visit: Visit): Promise<Finding | Failure> {
    const { page } = visit;
    const first = await this.#withOwnSteps(loaded, visit);
    if (first.kind === 'failure') return first;
    const isStored = hasContent(page) && !visit.replacesVersion;
    if (isStored || (page.state === 'file' && first.kind === 'gone')) {
      // That a stored page has gone or moved is believed only if a second load agrees.
      // So is that it has become a file, or that a document has become a page or can no longer be read.
      const isAsBefore = (one: Extracted): one is ExtractedContent =>
        isContentAt(page.url, one) && isDocument(one) === (page.state === 'file');
      const load = isAsBefore(first) ? first : await this.deps.loader.loadAndExtract(visit, CONFIRMING);
      if (load.kind === 'failure') return load;
      if (isStored && isAsBefore(load)) return this.#revisit(load, visit);
      return isStored && load.kind !== first.kind ? INCONSISTENT : this.#accept(load, visit);
    }
    if (first.kind !== 'content') return this.#accept(first, visit);
    return this.#checkFirst(first, visit) ?? this.#accept(await this.#asKnownDuplicate(first, visit), visit);
  }

  /** A redirect may lead to a page that has other steps than the URL that was asked for. */
  async #withOwnSteps(load: Extracted | Failure, visit: Visit): Promise<Extracted | Failure> {
    if (load.kind !== 'content' || stepsKey(load.rules.steps) === stepsKey(visit.settings.rules.steps)) return load;
    return this.deps.loader.loadAndExtract(withRules(visit, { steps: load.rules.steps }), CONFIRMING);
  }

  /** A rule for a page may not match its other spellings, which must not pass for new pages because of it. */
  async #asKnownDuplicate(load: ExtractedContent, visit: Visit): Promise<ExtractedContent> {
    const { store, settingsFor, baselines } = this.deps;
    const { skipReason, sameAs } = visit.page;
    if (skipReason !== 'duplicate' || sameAs === null) return load;
    const original = store.pages.get(sameAs);
    const settings = settingsFor(original);
    if (extractorKey(settings.rules) === load.extractor) return load;
    const { fingerprint } = await baselines.extract({ ...visit, settings }, load.packedSnapshot);
    return fingerprint === original.fingerprint ? { ...load, fingerprint } : load;
  }

  async #revisit(first: ExtractedContent, visit: Visit): Promise<Finding | Failure> {
    const confirmed = await this.#confirm(first, visit);
    if (confirmed.kind === 'failure') return confirmed;
    const { extracted } = confirmed;
    const comparison = (confirmed.comparison.diff && (await this.#sameAsFormerlyLoaded(visit))) ?? confirmed.comparison;
    return { kind: 'finding', extracted, comparison: await this.deps.baselines.settle(visit, extracted, comparison) };
  }

  /** Other steps, or another selector to wait for, can show other content. That is no change if the former ones find none. */
  async #sameAsFormerlyLoaded(visit: Visit): Promise<Comparison | undefined> {
    const { page, settings } = visit;
    const latest = this.deps.store.snapshots.latest(page.id, page.version);
    const [waitFor, steps] = [latest.waitFor ?? undefined, stepsFromKey(latest.steps)];
    if (waitFor === settings.rules.waitFor && latest.steps === stepsKey(settings.rules.steps)) return undefined;
    const former = withRules(visit, { waitFor, steps });
    const load = await this.deps.loader.loadAndExtract(former, CONFIRMING);
    const confirmed = isContentAt(page.url, load) ? await this.#confirm(load, former) : undefined;
    return confirmed?.kind === 'confirmed' && !confirmed.comparison.diff ? confirmed.comparison : undefined;
  }

  /** Loads a stored page until its loads settle whether it has changed. */
  async #confirm(first: ExtractedContent, visit: Visit): Promise<Confirmed | Failure> {
    const { loader, comparer, clock } = this.deps;
    for (let [last, loads] = [first, [first]]; ; loads = [...loads, last]) {
      const comparison = await comparer.compare(visit, loads);
      if (comparison.kind === 'failure') return comparison;
      if (comparison.kind === 'comparison') {
        const extracted = visit.settings.click && last !== first ? withClickedLinks(last, first) : last;
        return (comparison.diff && this.#checkChange(last, visit)) ?? { kind: 'confirmed', extracted, comparison };
      }
      if (comparison.mayBeClock) await clock.sleep(SECOND, visit.deadline.signal);
      const load = await loader.loadAndExtract(visit, CONFIRMING);
      if (!isContentAt(visit.page.url, load)) return load.kind === 'failure' ? load : INCONSISTENT;
      last = load;
    }
  }

  /** Takes a load as it is. Where it ended at a page that had content earlier, it is compared with that content. */
  async #accept(extracted: Extracted, { page: visited, deadline }: Visit): Promise<Finding> {
    const { store, settingsFor, baselines, comparer } = this.deps;
    const target = extracted.address.url === visited.url ? undefined : store.pages.find(extracted.address.url);
    const page = extracted.address.url === visited.url ? visited : target && store.pages.get(target.id);
    const isCurrent = page && page !== visited ? hasContent(page) : page?.state === 'ok' && !isDocument(extracted);
    if (extracted.kind !== 'content' || !page?.version || isCurrent) return { kind: 'finding', extracted };
    const revisit = { page, settings: { ...settingsFor(page), rules: extracted.rules }, deadline };
    await baselines.update(revisit);
    const restoration = await baselines.settle(revisit, extracted, await comparer.compareRestored(revisit, extracted));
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

import type { Frontier } from '../frontier/frontier.js';
import type { PageId } from '../model/page.js';
import { parametersOf } from '../site/aliases.js';
import type { PageRow, PageStub } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { Intake } from './intake.js';

const DUPLICATES_TO_LEARN = 3;
/** A page number is never presumed to make no difference: `page=2` repeats a short list, but continues a long one. */
const PAGE_NUMBER = /^(?![01]$)\d+$/;

/** Finds the URLs that only spell another page differently, and learns which parameters make no difference on a host. */
export class Duplicates {
  /** For each learned parameter, the pages that it has applied to in this run. */
  readonly #uses = new Map<string, number>();
  /** The pages picked to check a learned parameter. A pick holds through waits and retries. */
  readonly #spotChecks = new Set<PageId>();
  /** For each page that waits for its original, the time after which the original must have been visited. */
  readonly #awaiting = new Map<PageId, number>();

  constructor(
    private readonly store: Tables<'pages' | 'parameters'>,
    private readonly intake: Intake,
    private readonly frontier: Pick<Frontier, 'revisit'>,
  ) {}

  /** The page that an unvisited one is taken to repeat, because they differ only by a learned parameter. */
  presumedOriginal(page: PageRow): PageStub | undefined {
    if (page.isSeed || this.#spotChecks.has(page.id)) return undefined;
    for (const { name, value, without } of parametersOf(page.url)) {
      const original = this.store.pages.find(without);
      if (original?.state !== 'ok' || original.holders !== page.holders || PAGE_NUMBER.test(value)) continue;
      const { duplicates, duplicateValues, matters } = this.store.parameters.evidence(page.hostId, name, value);
      if (matters || Math.max(duplicates, duplicateValues) < DUPLICATES_TO_LEARN) continue;
      const key = `${page.hostId} ${name}`;
      const uses = (this.#uses.get(key) ?? 0) + 1;
      this.#uses.set(key, uses);
      // The 8th, 64th, 512th… are visited all the same, to check what was learned.
      if (!/^10+$/.test(uses.toString(8))) return original;
      this.#spotChecks.add(page.id);
      break;
    }
    return undefined;
  }

  /**
   * Whether a page must wait for a revisit of the page that it may repeat, which is then queued.
   * Compared with a stale copy, a new spelling of an edited page would pass for a page of its own.
   */
  awaitsOriginal(page: PageRow, freshSince: number): boolean {
    const original = this.#likelyOriginal(page);
    const since = this.#awaiting.get(page.id) ?? freshSince;
    const isWatchedAlike =
      original?.state === 'ok' && original.holders === page.holders && original.nextVisitAt !== null;
    if (!isWatchedAlike || (original.visitedAt ?? 0) >= since) {
      this.#awaiting.delete(page.id);
      return false;
    }
    this.#awaiting.set(page.id, since);
    this.frontier.revisit(original);
    return true;
  }

  /** A removed page's duplicates are revisited, since one of them may now be the only copy. */
  sawRemoved(original: PageRow): void {
    for (const duplicate of this.store.pages.skippedOn(original.hostId, 'duplicate')) {
      if (duplicate.sameAs === original.id && duplicate.nextVisitAt !== null) this.frontier.revisit(duplicate);
    }
  }

  sawDuplicate(duplicate: PageRow, original: PageRow): void {
    for (const { name, value, without } of parametersOf(duplicate.url)) {
      if (without === original.url) this.store.parameters.addDuplicate(duplicate.hostId, name, value);
    }
  }

  /** A page that is no duplicate proves that its parameters matter. Pages that were skipped unseen for them are queued again. */
  sawDistinct(page: PageRow): void {
    for (const { name, value, without } of parametersOf(page.url)) {
      if (this.store.pages.find(without)?.state !== 'ok') continue;
      if (this.store.parameters.evidence(page.hostId, name, value).matters) continue;
      this.store.parameters.markMatters(page.hostId, name, value);
      for (const skipped of this.store.pages.skippedOn(page.hostId, 'duplicate')) {
        const hasParameter = parametersOf(skipped.url).some((parameter) => parameter.name === name);
        if (hasParameter && skipped.checkedAt === null) this.intake.requeue(skipped);
      }
    }
  }

  #likelyOriginal(page: PageRow): PageRow | undefined {
    const { pages, parameters } = this.store;
    if (page.state !== 'queued')
      return page.skipReason === 'duplicate' && page.sameAs ? pages.get(page.sameAs) : undefined;
    const plainer = parametersOf(page.url)
      .filter(({ name, value }) => !parameters.evidence(page.hostId, name, value).matters)
      .flatMap(({ without }) => pages.find(without) ?? []);
    return plainer[0] && pages.get(plainer[0].id);
  }
}

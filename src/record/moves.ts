import { asMove } from '../content/same-page.js';
import { DAY } from '../model/duration.js';
import type { PageId } from '../model/page.js';
import { siteOf } from '../model/url.js';
import type { WatchDirectory } from '../model/watch.js';
import type { ChangeId } from '../store/changes.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';

/** The old URL may not be visited again until long after the new one was found. */
const LONGEST_MOVE = 30 * DAY;

/** Pairs a page that went with one that came in its place, in whichever order they were seen. */
export class Moves {
  /** By the heir. Its versions must not be renumbered while a visit compares a load with them. */
  readonly #bequests = new Map<PageId, PageId>();

  constructor(
    private readonly store: Tables<'transaction' | 'pages' | 'changes' | 'versions' | 'histories'>,
    private readonly watches: WatchDirectory,
    private readonly isLeased: (page: PageId) => boolean,
  ) {}

  /** Takes a change that has just been stored. Returns the earlier change that is the other half of its move, if any is. */
  pair(id: ChangeId, kind: 'added' | 'removed', page: PageRow, at: number): ChangeId | undefined {
    const { pages, changes, versions } = this.store;
    const candidates =
      page.version > 0 ? changes.unmoved(kind === 'added' ? 'removed' : 'added', page, at - LONGEST_MOVE) : [];
    const own = candidates.length > 0 && versions.latestContent(page.id);
    for (const candidate of own ? candidates : []) {
      const other = pages.get(candidate.page);
      const [gone, come] = kind === 'added' ? [other, page] : [page, other];
      const isRedirected = gone.sameAs === come.id;
      const theirs =
        (isRedirected || siteOf(gone.url) === siteOf(come.url)) &&
        this.#shareWatch(gone, come) &&
        versions.latestContent(other.id);
      const move = own && theirs && asMove(own, theirs, isRedirected);
      if (!move) continue;
      changes.setMoved(id, other.url, move.isEdited);
      changes.setMoved(candidate.id, page.url, move.isEdited);
      this.#bequests.set(come.id, gone.id);
      if (come === page || !this.isLeased(come.id)) this.settle(come.id);
      return candidate.id;
    }
    return undefined;
  }

  /** Hands over the history that waits for a page whose visit has ended. */
  settle(heir: PageId): void {
    const { pages, histories } = this.store;
    const from = this.#bequests.get(heir);
    if (from === undefined) return;
    this.#bequests.delete(heir);
    // Either may have been deleted with its watch meanwhile.
    if (pages.get(heir)?.version && pages.get(from)?.version)
      this.store.transaction(() => histories.inherit(heir, from));
  }

  /** Call it when no visit is under way. */
  settleAll(): void {
    for (const heir of this.#bequests.keys()) this.settle(heir);
  }

  #shareWatch(one: PageRow, other: PageRow): boolean {
    return this.watches.holdersOf(one).some((watch) => this.watches.holdersOf(other).includes(watch));
  }
}

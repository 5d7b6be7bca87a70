import { isSent } from '../content/conditions.js';
import { editKey } from '../content/edit-key.js';
import { changeHeadline } from '../deliver/headline.js';
import { judged } from '../deliver/judged.js';
import type { Notifier } from '../deliver/notify/notifier.js';
import type { Diff } from '../model/change.js';
import { DAY } from '../model/duration.js';
import type { VisitEvent } from '../model/events.js';
import { hashOf } from '../model/hash.js';
import { siteOf } from '../model/url.js';
import type { WatchDirectory } from '../model/watch.js';
import { conditionsFor } from '../settings/page-settings.js';
import type { Change, ChangeId } from '../store/changes.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { FirstCrawl } from './first-crawl.js';
import type { Moves } from './moves.js';

/** Pages are revisited one by one, so an edit to them all may take this long to show on the next. */
const LONGEST_GAP_IN_GROUP = 7 * DAY;

type Found = Change & { readonly diff: Diff | null };
export type Reported = Pick<VisitEvent, 'change' | 'watches' | 'headline' | 'group' | 'movedFrom' | 'movedTo'>;

/** Stores a change, ties it to the others that are the same event, and tells the watches whose conditions it meets. */
export class ChangeLog {
  constructor(
    private readonly deps: {
      store: Tables<'changes' | 'pages' | 'versions'>;
      watches: WatchDirectory;
      firstCrawl: FirstCrawl;
      moves: Moves;
      notifier: Notifier;
    },
  ) {}

  /** Runs within the recorder's transaction, and returns what the visit's event says of the change. */
  add(page: PageRow, found: Found, impact: number | undefined): Reported {
    const { store, watches, firstCrawl, notifier } = this.deps;
    const [id, earlier] = this.#store(page, found, impact);
    if (earlier !== undefined) notifier.amend(earlier, store.changes.get(earlier));

    const change = { ...store.changes.get(id), diff: found.diff };
    const subject = judged(store, change);
    const told = watches
      .holdersOf(page)
      .filter((watch) => !(change.kind === 'added' && firstCrawl.isUnderWayFor(watch)))
      .filter(({ settings }) => isSent(subject, conditionsFor(page.url, settings.rules)));
    notifier.changed(change, told, id);
    const { kind, group, movedFrom, movedTo } = change;
    return {
      change: kind,
      watches: change.watches,
      headline: changeHeadline(change),
      ...(group && { group }),
      ...(movedFrom && { movedFrom }),
      ...(movedTo && { movedTo }),
    };
  }

  /** Also returns an earlier change that has only now turned out to be part of a group or a move. */
  #store(page: PageRow, found: Found, impact: number | undefined): [id: ChangeId, earlier?: ChangeId | undefined] {
    const { changes } = this.deps.store;
    const { kind, diff, at } = found;
    if (kind !== 'changed' || !diff) {
      const id = changes.add(page.id, found, impact);
      return [id, kind === 'added' || kind === 'removed' ? this.deps.moves.pair(id, kind, page, at) : undefined];
    }
    const edit = hashOf(`${siteOf(page.url)} ${editKey(diff)}`);
    const same = changes.sameEdit(edit, page.id, at - LONGEST_GAP_IN_GROUP);
    const id = changes.add(page.id, found, impact, edit);
    if (!same) return [id];
    const group = same.group ?? hashOf(`${edit} ${at}`);
    changes.setGroup(id, group);
    if (same.group) return [id];
    changes.setGroup(same.id, group);
    return [id, same.id];
  }
}

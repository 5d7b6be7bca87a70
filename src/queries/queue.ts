import { isoTime, shownDepth } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { OrderTables } from '../planning/crawl-order.js';
import { queueInOrder, strategyIn } from '../planning/replay.js';
import { settingsIn } from '../settings/page-settings.js';
import { SettingsFile } from '../store/settings-file.js';
import { Store, type Tables } from '../store/store.js';
import { ask } from './queries.js';
import { activeAmong, type WatchTables } from './watch-filter.js';

export interface Queue {
  /** `own` if the last run had a program's own strategy, whose order is not known. */
  readonly strategy: Settings['strategy'] | 'own';
  readonly scoreMeaning: string | null;
  readonly total: number;
  /** In the order that they would go in, if no host had to wait and no more were found. */
  readonly pages: readonly {
    readonly url: string;
    readonly score: number;
    readonly depth: number;
    readonly foundOn: string | null;
  }[];
  /** The revisits that are planned, which those of paused watches are not. */
  readonly revisitTotal: number;
  /** The first of them. */
  readonly revisits: readonly { readonly url: string; readonly title: string | null; readonly at: string }[];
}

let latest: { readonly key: string; readonly queue: Queue } | undefined;

/** The dashboard asks again and again, so the answer is kept while the storage is unchanged. */
export function readQueue(storage: string, limit: number): Queue {
  const stamp = Store.stamp(storage);
  const key = JSON.stringify([storage, stamp, new SettingsFile(storage).stamp(), limit]);
  if (stamp === undefined || latest?.key !== key) {
    const settings = settingsIn(storage);
    latest = { key, queue: ask(storage, (store) => queueOf(store, settings, limit)) };
  }
  return latest.queue;
}

function queueOf(
  store: OrderTables & WatchTables & Tables<'schedule' | 'stats'>,
  settings: Settings,
  limit: number,
): Queue {
  const { meaning, pages } = queueInOrder(store, settings, limit);
  const active = activeAmong(store, undefined);
  return {
    strategy: strategyIn(store, settings),
    scoreMeaning: meaning,
    total: store.stats.pages().pages.queued,
    pages: pages.map(({ id, score }) => {
      const { url, depth, foundOn } = store.pages.get(id);
      return { url, score, depth: shownDepth(depth), foundOn: foundOn === null ? null : store.pages.urlOf(foundOn) };
    }),
    revisitTotal: store.schedule.countDue(Number.MAX_SAFE_INTEGER, active),
    revisits: store.schedule.dueNext(limit, active).map((page) => ({ ...page, at: isoTime(page.at) })),
  };
}

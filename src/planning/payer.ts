import { combineRules } from '../model/rules.js';
import type { Settings } from '../model/settings.js';
import type { HoldersId } from '../model/watch.js';
import { holdersIn, type NamedSettings } from '../settings/page-settings.js';
import type { Tables } from '../store/store.js';

interface Candidate {
  readonly settings: Settings;
  readonly isPaused: boolean;
}

/** Of the watches that hold a page, the one that plans and pays for its visits: the keenest that is not paused. */
export function payerAmong<Holder extends Candidate>(
  holders: readonly Holder[],
  pagesOf: (holder: Holder) => number,
): Holder | undefined {
  if (holders.length < 2) return holders[0];
  const periodOf = (holder: Holder): number => {
    const { every, budgetGap, rules } = holder.settings;
    const { maxInterval = Infinity } = combineRules(rules.slice(0, 1));
    return Math.min(budgetGap === undefined ? every : budgetGap * Math.max(pagesOf(holder), 1), maxInterval);
  };
  return holders.toSorted(
    (one, other) => Number(one.isPaused) - Number(other.isPaused) || periodOf(one) - periodOf(other),
  )[0];
}

export type PayerOf = (page: { readonly holders: HoldersId }) => NamedSettings | undefined;

/** The same for queries, which read the watches from the storage. */
export function payersIn(store: Tables<'settings' | 'watches' | 'stats'>): PayerOf {
  const holdersOf = holdersIn(store);
  const payers = new Map<HoldersId, NamedSettings | undefined>();
  const pagesOf = ({ name }: NamedSettings): number => store.stats.storedPages(store.watches.pagesOf(name));
  return (page) => {
    if (!payers.has(page.holders)) payers.set(page.holders, payerAmong(holdersOf(page), pagesOf));
    return payers.get(page.holders);
  };
}

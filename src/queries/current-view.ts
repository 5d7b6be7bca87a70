import { extract } from '../content/extract.js';
import { comparingKey, extractorKey, haveSameSelectors } from '../content/extractor-key.js';
import { keepsBaseline } from '../content/rules/rereading.js';
import { checkSelectors } from '../content/selectors.js';
import type { ViewOf } from '../deliver/records.js';
import type { Rule } from '../model/rules.js';
import type { HoldersId } from '../model/watch.js';
import { trimTemplate } from '../reading/site-template.js';
import { holdersIn, rulesFor } from '../settings/page-settings.js';
import type { Tables } from '../store/store.js';
import { readably } from './watch-filter.js';

export type ViewTables = Tables<'settings' | 'snapshots' | 'templates' | 'versions' | 'watches'>;

/** Gives a page's latest version under today's rules, just as its next visit will store it. */
export function currentViews(store: ViewTables): ViewOf {
  const rulesOf = readableRules(store);
  return ({ id, url, hostId, version, holders }) => {
    const rules = rulesOf({ holders })?.rules;
    const stored = store.versions.view(id, version);
    if (!stored || !rules) return stored;
    const own = rulesFor(url, rules);
    const extractor = extractorKey(own);
    const { rules: comparedUnder } = store.snapshots.keys(id, version);
    const hasNewRules = comparedUnder !== null && comparedUnder !== comparingKey(own);
    if (!hasNewRules && haveSameSelectors(stored.extractor, extractor)) return stored;
    const [baseline, lastSeen] = [store.snapshots.get(id), store.snapshots.lastSeen(id)];
    const extracted = extract(keepsBaseline(baseline, lastSeen, own) ? baseline : lastSeen, own);
    return {
      ...stored,
      extractor,
      content: trimTemplate(store, hostId, extracted, store.versions.templateHolder(id, version)),
    };
  };
}

/** Gives the rules of the watch that reads a page. There are none if no watch holds it, or the settings file is damaged. */
export type RulesOf = (page: { readonly holders: HoldersId }) => { watch: string; rules: readonly Rule[] } | undefined;

export function readableRules(store: Tables<'settings' | 'watches'>): RulesOf {
  const holdersOf = readably(() => holdersIn(store));
  const known = new Map<HoldersId, ReturnType<RulesOf>>();
  const read: RulesOf = (page) => {
    const [reader] = holdersOf?.(page) ?? [];
    checkSelectors(reader?.settings.rules ?? []);
    return reader && { watch: reader.name, rules: reader.settings.rules };
  };
  return (page) => {
    if (!known.has(page.holders))
      known.set(
        page.holders,
        readably(() => read(page)),
      );
    return known.get(page.holders);
  };
}

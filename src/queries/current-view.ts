import { extract } from '../content/extract.js';
import { comparingKey, extractorKey, haveSameSelectors } from '../content/extractor-key.js';
import { keepsBaseline } from '../content/rules/rereading.js';
import { checkSelectors } from '../content/selectors.js';
import type { ViewOf } from '../deliver/records.js';
import { FreshetError } from '../model/errors.js';
import type { Rule } from '../model/rules.js';
import { trimTemplate } from '../reading/site-template.js';
import { rulesFor, settingsIn } from '../settings/page-settings.js';
import type { Tables } from '../store/store.js';

export type ViewTables = Tables<'folder' | 'snapshots' | 'templates' | 'versions'>;

/** Gives a page's latest version under today's rules, just as its next visit will store it. */
export function currentViews(store: ViewTables): ViewOf {
  const rules = readableRules(store.folder);
  return ({ id, url, hostId, version }) => {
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

/** Undefined if the settings file is damaged, which must not keep anyone from their pages. */
export function readableRules(storage: string): readonly Rule[] | undefined {
  try {
    const { rules } = settingsIn(storage);
    checkSelectors(rules);
    return rules;
  } catch (error) {
    if (error instanceof FreshetError) return undefined;
    throw error;
  }
}

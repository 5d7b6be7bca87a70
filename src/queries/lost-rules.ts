import { isoTime } from '../model/page.js';
import type { LostRule } from '../model/rules.js';
import { matchesGlob } from '../site/glob.js';
import type { Tables } from '../store/store.js';
import type { RulesOf } from './current-view.js';

/** A rule's selector or pattern that has lost its place. `held`, `holds` and `since` are those of `example`. */
export interface LostRuleRecord extends LostRule {
  readonly watch: string;
  /** As `freshet rules` numbers it. Null for a setting that holds for every page. */
  readonly number: number | null;
  readonly match: string;
  readonly pages: number;
  /** The page on which it was lost first. */
  readonly example: string;
  readonly since: string;
}

/** The first of a watch's resolved rules holds its own settings. */
export function lostRulesIn(store: Tables<'lostRules'>, rulesOf: RulesOf): LostRuleRecord[] {
  const records = new Map<string, LostRuleRecord>();
  for (const { url, holders, since, ...lost } of store.lostRules.all()) {
    const { watch = '', rules: inForce = [] } = rulesOf({ holders }) ?? {};
    const index = inForce.findLastIndex(
      (rule) => [rule[lost.field]].flat().includes(lost.value) && matchesGlob(url, rule.match),
    );
    const match = inForce[index]?.match;
    if (match === undefined) continue;
    const key = JSON.stringify([watch, index, lost.field, lost.value]);
    const known = records.get(key) ?? {
      watch,
      number: index || null,
      match,
      ...lost,
      pages: 0,
      example: url,
      since: isoTime(since),
    };
    records.set(key, { ...known, pages: known.pages + 1 });
  }
  return [...records.values()];
}

import { isSent } from '../content/conditions.js';
import { factsOf } from '../content/facts/find.js';
import { judged } from '../deliver/judged.js';
import { checkSettings } from '../model/check-settings.js';
import { type Condition, readCondition } from '../model/condition.js';
import { isoTime } from '../model/page.js';
import { resolveSettings } from '../model/settings.js';
import { matchesGlob } from '../site/glob.js';
import type { Tables } from '../store/store.js';
import { type ChangeTables, type DescribedChange, describedChange } from './described-change.js';
import { pagesOfWatch, readableWatches, type WatchTables } from './watch-filter.js';

export interface ConditionQuery {
  readonly when: readonly string[];
  readonly watch?: string | undefined;
  /** A rule's URL pattern. */
  readonly match?: string | undefined;
}

export interface PreviewedChange extends Pick<DescribedChange, 'url' | 'title' | 'kind' | 'headline'> {
  readonly at: string;
  readonly isSent: boolean;
}

/** A price condition that cannot hold, because no price is found on its pages. */
export interface PricelessWarning {
  readonly watch: string;
  readonly condition: string;
  readonly example: string;
}

const PREVIEWED = 200;
const PAGES_SEARCHED_FOR_PRICE = 50;

/** Refuses an unknown condition. */
export function checkedConditions(when: string | readonly string[], label = '"when"'): Condition[] {
  checkSettings({ when }, () => label);
  return [when].flat().flatMap((one) => readCondition(one) ?? []);
}

/** Which of the latest changes some conditions would have sent, newest first. */
export function previewConditions(
  store: ChangeTables & WatchTables,
  { when, watch, match = '*' }: ConditionQuery,
): { changes: PreviewedChange[] } {
  const conditions = checkedConditions(when);
  const latest = store.changes
    .latest(PREVIEWED, {}, pagesOfWatch(store, watch))
    .filter(({ url }) => matchesGlob(url, match));
  const changes = latest.map((stored) => {
    const change = describedChange(store, stored);
    const { url, title, kind, headline, at } = change;
    return { url, title, kind, headline, at: isoTime(at), isSent: isSent(judged(store, change), conditions) };
  });
  return { changes };
}

/**
 * Most pages of a shop have no price, so a condition on many pages warns only if none has one.
 * A page that was singled out, as the seed of a one-page watch, warns by itself.
 */
export function pricelessIn(
  store: WatchTables & Tables<'catalogue' | 'pages' | 'versions'>,
  only: string | undefined,
): PricelessWarning[] {
  const hasPrice = (url: string): boolean => {
    const content = store.versions.latestContent(store.pages.find(url)?.id ?? 0);
    return content !== undefined && factsOf(content).some(({ kind }) => kind === 'price');
  };
  const watches = readableWatches(store) ?? [];
  return watches.flatMap(({ name, isPaused, settings }) => {
    if (isPaused || (only ?? name) !== name || !(settings.when || settings.rules)) return [];
    return resolveSettings(settings).rules.flatMap(({ match, when }) => {
      const condition = [when ?? []].flat().find((one) => readCondition(one)?.kind.startsWith('price-'));
      if (!condition) return [];
      const urls = [...store.catalogue.storedUrls(store.watches.pagesOf(name))].filter((url) =>
        matchesGlob(url, match),
      );
      const stride = Math.ceil(urls.length / PAGES_SEARCHED_FOR_PRICE);
      const sample = urls.filter((_, index) => index % stride === 0);
      const example =
        settings.scope === 'page' ? sample.find((url) => !hasPrice(url)) : !sample.some(hasPrice) && sample[0];
      return example ? { watch: name, condition, example } : [];
    });
  });
}

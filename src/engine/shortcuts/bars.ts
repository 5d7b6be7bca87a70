import { extractorKey } from '../../content/extract.js';
import { DAY } from '../../model/duration.js';
import { hashOf } from '../../model/hash.js';
import type { PageRules } from '../../model/rules.js';
import type { Settings } from '../../model/settings.js';
import { kindOf } from '../../site/endpoints.js';
import type { InputsRow } from '../../store/page-inputs.js';
import type { PageRow } from '../../store/pages.js';
import type { Store } from '../../store/store.js';

// Why a page gets no shortcut. A crawl goes by these, and `why` prints them.

/** A shortcut that was turned off is tried again after this time, since sites are rebuilt. */
const TIME_OFF = 30 * DAY;

export interface Circumstances {
  readonly store: Store;
  readonly settings: Settings;
  readonly rules: PageRules;
}

export function routeBar({ hostId }: PageRow, { store, settings, rules }: Circumstances): string | undefined {
  if (!settings.route) return '--no-route is set';
  if (settings.click) return 'a page that has been clicked is left';
  if (rules.waitFor) return 'the selector to wait for might match the page before';
  return store.lessons.get(hostId, 'no-route', '', Date.now() - TIME_OFF);
}

/** Inputs explain a page only under the settings that it was drawn with. */
export function settingsKey({ surroundings, click }: Settings, rules: PageRules): string {
  const { ignoreText, leastWords, leastShare, waitFor } = rules;
  return hashOf(
    JSON.stringify([extractorKey(rules), ignoreText, leastWords, leastShare, waitFor, surroundings, click]),
  );
}

export function revalidationBar(
  page: PageRow,
  row: InputsRow | undefined,
  { store, settings, rules }: Circumstances,
): string | undefined {
  if (!settings.revalidate) return '--no-revalidate is set';
  if (!row || page.state === 'queued' || page.state === 'failed') return 'it has not been drawn yet';
  if (page.state === 'skipped' && page.skipReason !== 'noindex')
    return 'whether it stays skipped depends on other pages';
  if (row.inputs.unexplained) return `it ${row.inputs.unexplained}`;
  if (row.inputs.key !== settingsKey(settings, rules)) return 'the settings have changed since it was drawn';
  if (store.inputs.isInDoubt(page.id)) return 'a route drew it, and routes have since failed a check';
  return store.lessons.get(page.hostId, 'no-revalidate', kindOf(page.url), Date.now() - TIME_OFF);
}

import { extractorKey } from '../content/extractor-key.js';
import { DAY, HOUR } from '../model/duration.js';
import { hashOf } from '../model/hash.js';
import { RECORDING } from '../model/inputs.js';
import { variablesOf } from '../model/secrets.js';
import type { PageSettings } from '../model/settings.js';
import { kindOf } from '../site/endpoints.js';
import type { InputsRow } from '../store/page-inputs.js';
import type { Tables } from '../store/store.js';
import type { Visit } from './visit.js';

// Each ban is the reason why a page gets no shortcut. The fetchers decline with it, and `why` prints it.

/** A shortcut that was turned off is tried again after this time, since sites are rebuilt. */
const BAN_LENGTH = 30 * DAY;

/** How far back a shortcut's failed check puts its pages in doubt. */
export const TIME_IN_DOUBT: number = HOUR;

/** After a failed check, the pages that a shortcut has stored since this time are corrected in silence. Older ones may really have changed. */
export function doubtedSince({ freshSince }: Visit, now: number): number {
  return Math.max(freshSince, now - TIME_IN_DOUBT);
}

/** A page that reads the clock, or has a masked time, number or word, may drift with no edit that its inputs show. */
const LONGEST_WITHOUT_RENDER = { plain: 30 * DAY, drifting: 7 * DAY };

export function isDueForRender({ inputs, drawnAt }: InputsRow, now: number, hasLooseMask = false): boolean {
  return now - drawnAt > LONGEST_WITHOUT_RENDER[hasLooseMask || inputs.clockReads?.length ? 'drifting' : 'plain'];
}

type Subject = Pick<Visit, 'page' | 'settings'>;

/** Only a full load runs steps, and only a browser's result is cleared of secrets. */
function stepsBan(settings: PageSettings): string | undefined {
  if (settings.rules.steps) return "only a full load runs a rule's steps";
  return variablesOf(settings).length > 0
    ? 'only a full load keeps the secrets of the sign-in out of the storage'
    : undefined;
}

export function routeBan({ page, settings }: Subject, store: Tables<'lessons'>, now: number): string | undefined {
  if (!settings.route) return '--no-route is set';
  if (settings.click) return '--click is set, and a clicked page cannot be used again';
  if (settings.rules.waitFor) return 'the selector to wait for might match the previous page';
  return stepsBan(settings) ?? store.lessons.get(page.hostId, 'no-route', '', now - BAN_LENGTH);
}

export function parseBan({ page, settings }: Subject, store: Tables<'lessons'>, now: number): string | undefined {
  if (!settings.parse) return '--no-parse is set';
  if (settings.click) return '--click is set, and only a browser can click';
  if (settings.rules.waitFor) return 'only a browser can wait for a selector';
  return stepsBan(settings) ?? store.lessons.get(page.hostId, 'no-parse', kindOf(page.url), now - BAN_LENGTH);
}

/** A page's recorded inputs vouch for it only under the settings that it was rendered with. This names those. */
export function settingsKey({ emulation, click, rules }: PageSettings): string {
  const { ignoreText, leastWords, leastShare, waitFor } = rules;
  const key = [extractorKey(rules), ignoreText, leastWords, leastShare, waitFor, emulation, click];
  return hashOf(JSON.stringify(rules.steps ? [...key, rules.steps] : key));
}

export function revalidationBan(
  { page, settings }: Subject,
  row: InputsRow | undefined,
  store: Tables<'inputs' | 'lessons'>,
  now: number,
): string | undefined {
  if (!settings.revalidate) return '--no-revalidate is set';
  const ban = stepsBan(settings);
  if (ban) return ban;
  if (!row || page.state === 'queued' || page.state === 'failed') return 'it has not been rendered yet';
  if (page.state === 'skipped' && page.skipReason !== 'noindex')
    return 'whether it stays skipped depends on other pages';
  if (row.inputs.recording !== RECORDING) return 'an earlier release recorded only part of what it was made from';
  if (row.inputs.unexplained) return `it ${row.inputs.unexplained}`;
  if (row.inputs.key !== settingsKey(settings)) return 'the settings have changed since it was rendered';
  if (store.inputs.isInDoubt(page.id)) return 'it was read by a shortcut that has since failed a check';
  return store.lessons.get(page.hostId, 'no-revalidate', kindOf(page.url), now - BAN_LENGTH);
}

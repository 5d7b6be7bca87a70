import type { Clock } from '../../model/clock.js';
import type { Inputs } from '../../model/inputs.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import { namesTimeBetween } from '../../site/times.js';
import type { StoredInputs } from '../../store/page-inputs.js';
import type { Tables } from '../../store/store.js';
import type { ExtractedContent } from '../../visit/results.js';
import { isDueForRender } from '../../visit/shortcut-bans.js';
import type { Visit } from '../../visit/visit.js';

/** Why a parse cannot settle a revisit, if it cannot. */
export async function doubtAboutRevisit(
  visit: Visit,
  parsed: ExtractedContent,
  html: string,
  { store, comparer, clock }: { store: Tables<'inputs'>; comparer: VersionComparer; clock: Clock },
): Promise<string | undefined> {
  const row = store.inputs.get(visit.page.id);
  const inputs = parsed.inputs as Inputs;
  const readsClock = Boolean(inputs.clockReads?.length);
  if (!row || isDueForRender(row, clock.now(), readsClock)) return 'it is due for a render';
  if (row.inputs.unexplained && !row.inputs.isUnsteady) return `it ${row.inputs.unexplained}`;
  if (readsClock && namesTimeBetween(row.drawnAt, clock.now(), html)) return 'a time that it names has come';
  const settled = await comparer.settledBy(visit, parsed);
  if (!settled) return 'a parse alone reports no change';
  // A deploy rewrites a page's inline data. Without one, other data may make its scripts do otherwise.
  const mayPass = settled === 'vouched' || inputs.residue === undefined || inputs.residue === row.inputs.residue;
  return mayPass || isDeploy(row.inputs, inputs) ? undefined : 'the data in its scripts has changed';
}

function isDeploy(before: StoredInputs, now: Inputs): boolean {
  if (before.residue) return before.residue.split(' ', 1)[0] !== now.residue?.split(' ', 1)[0];
  const known = new Set(before.replies.map(({ url }) => url));
  return known.size > 0 && now.replies.some(({ url, role }) => role === 'code' && !known.has(url));
}

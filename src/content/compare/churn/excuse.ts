import type { IgnoreReason } from '../../../model/change.js';
import { isDate } from '../dates.js';
import type { Evidence } from '../evidence.js';
import { isCounting, isLoneCounter } from './counters.js';
import type { Sighting } from './setting.js';
import { isLoneStamp, isTicking } from './times.js';

/** One side of a difference: its text, and its phrases if it has nothing else. */
export interface Side {
  readonly text: string;
  readonly sightings: readonly Sighting[] | undefined;
}

/** Why a difference in the text is no edit, if the evidence bears that out. */
export function excuseFor(removed: Side, added: Side, evidence: Evidence): IgnoreReason | undefined {
  if (!removed.sightings) return undefined;
  const [[old], [fresh] = []] = [removed.sightings, added.sightings];
  if (old && fresh && removed.sightings.length === 1 && added.sightings?.length === 1)
    return hasMovedByItself(old, fresh, evidence) ? old.phrase.kind : undefined;
  // Many sites turn "6 days ago" into a date after a week.
  const hasAged = removed.sightings.length === 1 && old?.phrase.kind === 'time' && isDate(added.text);
  if (!added.sightings && !hasAged) return undefined;
  const all = [...removed.sightings, ...(added.sightings ?? [])];
  return all.every((sighting) => comesAndGoes(sighting, evidence)) ? all[0]?.phrase.kind : undefined;
}

function hasMovedByItself(before: Sighting, after: Sighting, evidence: Evidence): boolean {
  const [old, fresh] = [before.phrase, after.phrase];
  if (old.kind === 'time' && fresh.kind === 'time')
    return isTicking({ ...before, phrase: old }, { ...after, phrase: fresh }, evidence);
  if (old.kind === 'counter' && fresh.kind === 'counter')
    return isCounting({ ...before, phrase: old }, { ...after, phrase: fresh }, evidence);
  return comesAndGoes(before, evidence) && comesAndGoes(after, evidence);
}

function comesAndGoes({ phrase, entry }: Sighting, evidence: Evidence): boolean {
  if (phrase.kind === 'time') return isLoneStamp({ phrase, entry }, evidence);
  return phrase.kind === 'rule' || isLoneCounter({ phrase, entry });
}

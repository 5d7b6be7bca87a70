import type { Evidence } from '../evidence.js';
import type { TimePhrase } from './phrase.js';
import { type Sighting, settingOf, textOf } from './setting.js';

type Time = Sighting<TimePhrase>;

/**
 * The most prose that a stamp may stand in. A term such as "30 days ago" keeps its unit and is rarely under a day, so a
 * time that moves otherwise is believed in a longer line.
 */
const MOST_PROSE = { steadyUnit: 4, moving: 6 };
/** Prose is measured in running words, and each other sign of it counts as this many. */
const WORDS_PER_SIGN = 2;
/** "More than 30 days ago" sets a limit. */
const LIMIT = /\b(?:(?:more|less|fewer|older|newer|later|earlier) than|at (?:least|most)|up to|under|within) $/i;

/** Whether one relative time has taken another's place because time has passed, and not by an edit. */
export function isTicking(before: Time, after: Time, evidence: Evidence): boolean {
  const [old, fresh] = [before.phrase, after.phrase];
  if ([before, after].every((time) => evidence.timeElements.has(textOf(time)))) return true;
  if (old.languages && fresh.languages && ![...old.languages].some((one) => fresh.languages?.has(one))) return false;
  const hasNewUnit = old.unit !== fresh.unit;
  if (!old.isPast && !fresh.isPast && !(hasNewUnit && old.hasAmount && fresh.hasAmount)) return false;
  const isMoving = hasNewUnit || isRecent(old) || isRecent(fresh);
  return [before, after].every((time) => isStamp(time, evidence, isMoving));
}

/** Whether a time may come or go unreported, as "edited 2 minutes ago" does. */
export function isLoneStamp(time: Time, evidence: Evidence): boolean {
  const { isPast, hasAmount, languages } = time.phrase;
  // One language's "yesterday" is an everyday word or a name in another.
  return isPast && (hasAmount || languages?.has('en') === true) && isStamp(time, evidence, isRecent(time.phrase));
}

function isRecent({ unit, hasAmount }: TimePhrase): boolean {
  return unit === 'second' || unit === 'minute' || unit === 'hour' || (unit === 'day' && !hasAmount);
}

/** Whether a time stands where stamps do: in an element of its own, or in a short line that is no part of the prose. */
function isStamp(time: Time, { timeElements, labels }: Evidence, isMoving: boolean): boolean {
  if (timeElements.has(textOf(time))) return true;
  if (LIMIT.test(time.entry.text.slice(Math.max(time.phrase.start - 20, 0), time.phrase.start))) return false;
  const { before, after, isSentence, isInParagraph } = settingOf(time);
  if (!isSentence && labels.has(textOf(time))) return true;
  const signsOfProse = [before > 0 && after > 0, isSentence && after > 0, isInParagraph, isInParagraph && isSentence];
  const prose = before + after + WORDS_PER_SIGN * signsOfProse.filter(Boolean).length;
  return prose <= (isMoving ? MOST_PROSE.moving : MOST_PROSE.steadyUnit);
}

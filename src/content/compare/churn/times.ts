import type { Evidence } from '../evidence.js';
import { endsInStampVerb } from './hints.js';
import type { TimePhrase } from './phrase.js';
import { leadOf, type Sighting, settingOf, textOf } from './setting.js';

type Time = Sighting<TimePhrase>;

/**
 * The most prose that a stamp may stand in, by how it has moved. A term such as "30 days ago" keeps its unit, is rarely
 * under a day, and goes from one customary figure to another.
 */
const MOST_PROSE = { likeTerm: 2, unclear: 4, likeClock: 6 };
type Movement = keyof typeof MOST_PROSE;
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
  const isSignedStamp = old.hasAmount && fresh.hasAmount && (hasNewUnit || endsInStampVerb(leadOf(after)));
  if (!old.isPast && !fresh.isPast && !isSignedStamp) return false;
  const isTerm = !hasNewUnit && ((isCustomary(before) && isCustomary(after)) || skipsYears(before, after));
  const movement = isTerm ? 'likeTerm' : hasNewUnit || isRecent(old) || isRecent(fresh) ? 'likeClock' : 'unclear';
  return [before, after].every((time) => isStamp(time, evidence, movement));
}

/** Whether a time may come or go unreported, as "edited 2 minutes ago" does. */
export function isLoneStamp(time: Time, evidence: Evidence): boolean {
  const { isPast, hasAmount, languages } = time.phrase;
  // One language's "yesterday" is an everyday word or a name in another.
  return (
    isPast &&
    (hasAmount || languages?.has('en') === true) &&
    isStamp(time, evidence, isRecent(time.phrase) ? 'likeClock' : 'unclear')
  );
}

/** As 14 or 30 days are, and 48 hours. */
function isCustomary(time: Time): boolean {
  const amount = amountOf(time);
  if (time.phrase.unit === 'hour') return amount % 12 === 0;
  return time.phrase.unit === 'day' && amount >= 7 && (amount % 5 === 0 || amount % 7 === 0);
}

function skipsYears(before: Time, after: Time): boolean {
  return before.phrase.unit === 'year' && amountOf(after) - amountOf(before) > 1;
}

function amountOf(time: Time): number {
  return Number(/\d+/.exec(textOf(time))?.[0]);
}

function isRecent({ unit, hasAmount }: TimePhrase): boolean {
  return unit === 'second' || unit === 'minute' || unit === 'hour' || (unit === 'day' && !hasAmount);
}

/** Whether a time stands where stamps do: in an element of its own, or in a short line that is no part of the prose. */
function isStamp(time: Time, { timeElements, labels }: Evidence, movement: Movement): boolean {
  if (timeElements.has(textOf(time))) return true;
  if (LIMIT.test(leadOf(time))) return false;
  const { before, after, isSentence, isInParagraph } = settingOf(time);
  if (!isSentence && labels.has(textOf(time))) return true;
  const signsOfProse = [
    before > 0 && after > 0,
    isSentence && (after > 0 || movement === 'likeTerm'),
    isInParagraph,
    isInParagraph && isSentence,
  ];
  const prose = before + after + WORDS_PER_SIGN * signsOfProse.filter(Boolean).length;
  return prose <= MOST_PROSE[movement];
}

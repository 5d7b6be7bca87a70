import type { Evidence } from '../evidence.js';
import { hashOfEntry } from '../view.js';
import { figureIn } from './figures.js';
import { phrasesIn } from './find.js';
import type { CountPhrase } from './phrase.js';
import { leadOf, type Sighting, settingOf, textOf } from './setting.js';

type Count = Sighting<CountPhrase>;

/** The most running words beside a count in a byline, and in a line that says of itself that it reports views. */
const MOST_WORDS = { byline: 5, report: 7 };
/** These are ratios of the new figure to the old. Caches let a total fall a little. */
const [LEAST_STEP, SMALL_STEP, LARGE_STEP] = [0.98, 1.15, 1.5];
/** A counter under this is round as often as not, and nobody sells so few views. */
const FEW = { inLine: 100, inColumn: 1000 };
/** Above this, a counter lands on two round figures in a row too rarely to be believed. */
const ROUND_BY_CHANCE = 2000;
const ALLOWANCE = /\b(?:includes?|up to|limit of|first|max(?:imum|\.)?):? $/i;

/** Whether one count has taken another's place because visitors came, and not by an edit. */
export function isCounting(before: Count, after: Count, { counters }: Evidence): boolean {
  if (!standsAsCounter(before) || !standsAsCounter(after)) return false;
  const [old, fresh] = [figureIn(textOf(before)), figureIn(textOf(after))];
  const { kind, isNearPrice, isAmongCounts } = after.entry;
  const areRound = old.isRound && fresh.isRound;
  const { isAudience, isReport } = after.phrase;
  if (isAudience) return isReport || !(areRound && isNearPrice);

  const step = fresh.value / Math.max(old.value, 1);
  if (step < 1) return step >= LEAST_STEP && !old.isRound && !fresh.isRound;
  if (step === 1 || isReport || counters.has(hashOfEntry(before.entry))) return true;
  const isFew = fresh.value < (after.entry.count ? FEW.inColumn : FEW.inLine) && !isNearPrice;
  if (!areRound) return step <= LARGE_STEP || !old.isRound || isFew || isDated(after);
  if (isAmongCounts && step <= LARGE_STEP) return true;
  if (isNearPrice || (kind === 'item' && !isDated(after))) return false;
  const isSmallStep = step <= SMALL_STEP && (old.isAbbreviated || old.value < ROUND_BY_CHANCE);
  return isFew || isSmallStep || (step <= LARGE_STEP && isDated(after));
}

/** Whether a count may come or go unreported, as "12 people are viewing" does. */
export function isLoneCounter(count: Count): boolean {
  const isCounted = !figureIn(textOf(count)).isRound && !count.entry.isNearPrice;
  return standsAsCounter(count) && (count.phrase.isReport || isCounted);
}

function standsAsCounter(count: Count): boolean {
  if (ALLOWANCE.test(leadOf(count))) return false;
  const { before, after, isSentence, isInParagraph } = settingOf(count);
  if (isInParagraph && isSentence) return false;
  if (count.phrase.isReport) return before + after <= MOST_WORDS.report;
  return before + after <= (isSentence ? 0 : MOST_WORDS.byline);
}

/** A byline or a forum's row says when, and a plan does not. */
function isDated({ entry }: Count): boolean {
  return phrasesIn(entry).some((phrase) => phrase.kind === 'time' && phrase.isPast);
}

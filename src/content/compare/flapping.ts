import type { Diff, Hunk, Noise, Span } from '../../model/change.js';
import { STOCK } from '../phrases.js';
import { wordsOf } from './words.js';

// An A/B test that uses a cookie shows one variant for a whole visit, so extra loads cannot reveal it. A status that
// really flips behaves just the same, and only the form of what flips tells the two apart.

/** How many returns in a row are reported before a page counts as flapping. */
const RETURNS_REPORTED = { rewording: 1, unclear: 7, state: Infinity };
type Flip = keyof typeof RETURNS_REPORTED;

/** On a page that flaps, the next flip must last this many visits to be reported. */
const VISITS_TO_BELIEVE = 3;
/** After this many unchanged visits, the page no longer counts as flapping. */
const VISITS_TO_CALM = 5;
/** A state is named in no more words than this. */
const FEW_WORDS = 3;
const LONGEST_STOCK_LINE = 80;
const LABEL_END = /[:：|]\s*$/;
const CLAUSE_END = /^\s*(?:$|[\n|·•(.,;!。，；！])/;
/** These only ever make a flip more likely to be reported. */
const ABOUT_A_STATE =
  /\b(?:status|stato|estado|operational|outage|incident|delay|disrupt|cancel|closed)|état|статус|状[态態]/i;

type Swing = Pick<Noise, 'streak' | 'returns'>;

/** Decides whether to report that a page has gone back to its previous version, and gives the counts to store. */
export function weighReturn(diff: Diff, { streak, returns = 0 }: Swing): Swing & { isFlap: boolean } {
  const patience = diff.hunks.reduce((most, hunk) => Math.max(most, RETURNS_REPORTED[flipOf(hunk)]), 0);
  if (patience === Infinity || (streak === undefined && returns < patience))
    return { isFlap: false, returns: returns + 1 };
  const visits = Math.max(streak ?? 0, 0) + 1;
  return visits < VISITS_TO_BELIEVE ? { isFlap: true, streak: visits } : { isFlap: false, streak: 0 };
}

/** The streak after a visit that showed the stored variant. */
export function calmed(streak: number | undefined): number | undefined {
  return streak === undefined || streak <= 1 - VISITS_TO_CALM ? undefined : Math.min(streak, 0) - 1;
}

/** A figure, a stock state or a short value is a state. Other words in a line's place are a rewording. */
function flipOf({ section, spans }: Hunk): Flip {
  const isEdited = ({ kind }: Span): boolean => kind !== 'kept';
  if (spans.some((span) => isEdited(span) && /\p{Nd}/u.test(span.text))) return 'state';
  if (spans.some(({ text }) => text.length < LONGEST_STOCK_LINE && STOCK.test(text))) return 'state';
  const fewer = Math.min(countWords(spans, 'removed'), countWords(spans, 'added'));
  if (fewer === 0) return 'unclear';

  const [first, last] = [spans.findIndex(isEdited), spans.findLastIndex(isEdited)];
  const isScattered = last - first > 1;
  const hasLabel = LABEL_END.test(spans[first - 1]?.text ?? '');
  const closesClause = CLAUSE_END.test(spans[last + 1]?.text ?? '') || /[.,;!]$/.test(spans[last]?.text ?? '');
  if (hasLabel ? fewer <= FEW_WORDS : fewer === 1 && closesClause && !isScattered) return 'state';
  return ABOUT_A_STATE.test([section, ...spans.map(({ text }) => text)].join(' ')) ? 'unclear' : 'rewording';
}

function countWords(spans: readonly Span[], side: Span['kind']): number {
  return spans.flatMap(({ kind, text }) => (kind === side ? wordsOf({ kind: 'paragraph', text }) : [])).length;
}

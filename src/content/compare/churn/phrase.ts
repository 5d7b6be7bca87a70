/** The characters `[start, end)` of a text. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface TimePhrase extends Range {
  readonly kind: 'time';
  readonly unit: Intl.RelativeTimeFormatUnitSingular;
  /** False for a wording that can mean something else, as "today" and "-3 h" can. */
  readonly isPast: boolean;
  /** False for a name, such as "yesterday". */
  readonly hasAmount: boolean;
  /** Those that have this wording, if it comes from `Intl`. */
  readonly languages?: ReadonlySet<string>;
}

export interface CountPhrase extends Range {
  readonly kind: 'counter';
  /** It counts who is there now, so it may fall. */
  readonly isAudience: boolean;
  /** It says that the views have happened or are happening, which no allowance does. */
  readonly isReport: boolean;
}

/** Words that look as if they change without anyone editing the page, or that a rule says to ignore. */
export type Phrase = TimePhrase | CountPhrase | (Range & { readonly kind: 'rule' });

/** Takes the place of what is not compared. */
export const MASK = '…';

/** Takes ranges in order, which do not overlap. */
export function masked(text: string, ranges: readonly Range[]): string {
  const kept = ranges.map(({ start }, index) => text.slice(ranges[index - 1]?.end ?? 0, start));
  return [...kept, text.slice(ranges.at(-1)?.end ?? 0)].join(MASK);
}

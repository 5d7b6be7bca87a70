import type { SnapshotElement } from '../../model/snapshot.js';
import type { Run } from './runs.js';

export type Shift = NonNullable<SnapshotElement['shift']>;

const pairs = (plain: string, shifted: string): Map<string, string> =>
  new Map([...plain].map((character, index) => [character, shifted[index] as string]));
const FORMS: Record<Shift, ReadonlyMap<string, string>> = {
  raised: pairs('0123456789+-−=() stndrhe', '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ ˢᵗⁿᵈʳʰᵉ'),
  lowered: pairs('0123456789+-−=() ', '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ '),
};
const HAS_FORMS = { raised: /^([\d+\-−=() ]+|st|nd|rd|th|er?|n)$/, lowered: /^[\d+\-−=() ]+$/ };
/** A footnote's `[1]`, a `®`, a currency sign or a price's `.99` cannot be misread beside its neighbour. */
const STANDS_APART = /^[^\p{L}\p{N}]*$|^\[.*\]$|^[.,]\d+$/u;
const LONGEST_SHIFTED = 30;

/** Rewrites raised or lowered runs so that they cannot join their neighbours: as `10⁶` if Unicode can, else as `x^(a+b)`. */
export function shifted(runs: readonly Run[], shift: Shift): Run[] {
  const text = runs
    .map((run) => run.text)
    .join('')
    .trim();
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last) return [];
  if (HAS_FORMS[shift].test(text) && runs.every(({ markdown }) => markdown === undefined))
    return runs.map((run) => ({ ...run, text: run.text.replace(/./g, (sign) => FORMS[shift].get(sign) ?? sign) }));
  if (STANDS_APART.test(text)) return [...runs];
  // Some pages set their small print, or a version's number, in `<sup>`.
  const isAside = text.length > LONGEST_SHIFTED || runs.some(({ style }) => style.code);
  const [open, close] = isAside ? [' ', ' '] : [shift === 'raised' ? '^(' : '_(', ')'];
  const inner = runs.map((run) => (run === last ? { ...run, text: run.text.trimEnd() } : run));
  const space = last.text.endsWith(' ') && close !== ' ' ? ' ' : '';
  return [{ text: open, style: first.style }, ...inner, { text: close + space, style: last.style }];
}

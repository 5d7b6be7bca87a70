import { diffArrays } from 'diff';

/** `before[from, to)` became `after[start, end)`. */
export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly start: number;
  readonly end: number;
}

/** The search is quadratic in the number of differences. Past this many, the middle counts as one edit. */
const MOST_DIFFERENCES = 2000;

export function editsBetween(before: readonly string[], after: readonly string[]): Edit[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const parts = diffArrays(before.slice(head, before.length - tail), after.slice(head, after.length - tail), {
    maxEditLength: MOST_DIFFERENCES,
  });
  if (!parts) return [{ from: head, to: before.length - tail, start: head, end: after.length - tail }];

  const edits: Edit[] = [];
  let [from, start] = [head, head];
  for (const { added, removed, count } of parts) {
    const [to, end] = [from + (added ? 0 : count), start + (removed ? 0 : count)];
    const last = edits.at(-1);
    if (added || removed) {
      if (last?.to === from && last.end === start) edits[edits.length - 1] = { ...last, to, end };
      else edits.push({ from, to, start, end });
    }
    [from, start] = [to, end];
  }
  return edits;
}

const HAN_OR_KANA = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}，。；：！？、';
const WORD = new RegExp(`\\s+|[${HAN_OR_KANA}]|[^\\s${HAN_OR_KANA}]+`, 'gu');

/** Words and the white space between them. In scripts that use no spaces, each character is a word. */
export function splitWords(text: string): string[] {
  return text.match(WORD) ?? [];
}

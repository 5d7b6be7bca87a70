import type { Block } from '../model/block.js';
import { blockKeys } from './compare.js';
import { type Edit, editsBetween, splitWords } from './edits.js';

type Load = readonly Block[];

/** What another load has in place of the words `[start, end)` of the last one. */
interface Difference {
  readonly start: number;
  readonly end: number;
  readonly words: readonly string[];
}

/** Words of the last load that differed at every load, and the most that any load had in their place. */
interface NoisyPlace {
  start: number;
  end: number;
  mostWords: number;
  mostBlocks: number;
}

const BLOCK_END = '\0';

/** Whether `stored` differs from three loads in a row anywhere but in places that differ at each of them. */
export function differsBeyondNoise(stored: Load, [first, second, last]: readonly [Load, Load, Load]): boolean {
  const words = wordsOf(last);
  const places = noisyPlaces(differences(wordsOf(first), words), differences(wordsOf(second), words), words);
  const isNoise = ({ start, end, words: replaced }: Difference): boolean =>
    places.some(
      (place) =>
        place.start <= start &&
        end <= place.end &&
        replaced.length <= place.mostWords &&
        countBlocks(replaced) <= place.mostBlocks,
    );
  return !differences(wordsOf(stored), words).every(isNoise);
}

function wordsOf(load: Load): string[] {
  // Single spaces carry nothing, while indentation in code does.
  return blockKeys(load).flatMap((key) => [...splitWords(key).filter((word) => word !== ' '), BLOCK_END]);
}

function countBlocks(words: readonly string[]): number {
  return words.filter((word) => word === BLOCK_END).length;
}

function differences(other: readonly string[], last: readonly string[]): Difference[] {
  return editsBetween(other, last).map(({ from, to, start, end }: Edit) => ({
    start,
    end,
    words: other.slice(from, to),
  }));
}

function noisyPlaces(
  inFirst: readonly Difference[],
  inSecond: readonly Difference[],
  words: readonly string[],
): NoisyPlace[] {
  const places: NoisyPlace[] = [];
  for (const a of inFirst) {
    for (const b of inSecond.filter(({ start, end }) => start <= a.end && a.start <= end)) {
      // The first two loads agree here, so this is an edit made before the third.
      if (a.start === b.start && a.end === b.end && a.words.join(' ') === b.words.join(' ')) continue;
      const [start, end] = [Math.min(a.start, b.start), Math.max(a.end, b.end)];
      const variants = [a.words, b.words, words.slice(start, end)];
      places.push({
        start,
        end,
        mostWords: Math.max(...variants.map((variant) => variant.length)),
        mostBlocks: Math.max(...variants.map(countBlocks)),
      });
    }
  }
  return mergeTouching([...places, ...mostlyNoisyBlocks(places, words)]);
}

/** Three ads may share a word by chance, which a fourth lacks. */
function mostlyNoisyBlocks(places: readonly NoisyPlace[], words: readonly string[]): NoisyPlace[] {
  const isNoisy = new Uint8Array(words.length);
  for (const { start, end } of places) isNoisy.fill(1, start, end);
  const blocks: NoisyPlace[] = [];
  for (let start = 0, end = 0; start < words.length; start = end + 1) {
    end = words.indexOf(BLOCK_END, start);
    const noisy = isNoisy.subarray(start, end).reduce((sum, flag) => sum + flag, 0);
    if (noisy > 2 && noisy > (end - start) / 2) blocks.push({ start, end, mostWords: Infinity, mostBlocks: 0 });
  }
  return blocks;
}

function mergeTouching(places: NoisyPlace[]): NoisyPlace[] {
  const merged: NoisyPlace[] = [];
  for (const place of places.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || last.end < place.start) merged.push(place);
    else {
      last.end = Math.max(last.end, place.end);
      last.mostWords = Math.max(last.mostWords, place.mostWords);
      last.mostBlocks = Math.max(last.mostBlocks, place.mostBlocks);
    }
  }
  return merged;
}

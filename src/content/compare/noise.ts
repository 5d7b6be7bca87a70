import { hasDifferences, type Passage } from './passages.js';
import type { Difference, PlacedWord, WordDiff } from './word-diff.js';

/** A range of the last load in which other loads had other words, and the most that any of them had there. */
interface Place {
  readonly left: number;
  right: number;
  mostWords: number;
}

/**
 * The differences from the stored version that are the same in every load. `passages` compares the stored version
 * with the last load, and `moves` compares each earlier load with the last.
 */
export function withoutNoise(passages: readonly Passage[], moves: readonly (readonly Passage[])[]): Passage[] {
  const moved = moves.flat();
  const rotating = moved.flatMap(rotatingEntries);
  const [inText = [], inTargets = []] = (['text', 'targets'] as const).map((field) =>
    merged([...rotating, ...moved.flatMap((passage) => passage[field].differences.map(placeOf))]),
  );
  const surplus = ({ from, to, start, end }: Passage): number => to - from - (end - start);
  const shrunk = moved.filter((passage) => surplus(passage) > 0);
  // A block that was removed beside an ad has no position of its own, so the ad's noise would hide it.
  const lostBlock = (passage: Passage): boolean =>
    surplus(passage) > 0 &&
    !shrunk.some(
      (other) => other.start <= passage.end && passage.start <= other.end && surplus(other) >= surplus(passage),
    );
  return passages
    .map((passage) =>
      lostBlock(passage)
        ? passage
        : { ...passage, text: outside(passage.text, inText), targets: outside(passage.targets, inTargets) },
    )
    .filter(hasDifferences);
}

/** A word of a language, not a token or a figure. */
export function isPlain({ key }: PlacedWord): boolean {
  return /\p{L}/u.test(key) && !/\d/.test(key);
}

function placeOf({ left, right, removed, added }: Difference): Place {
  return { left, right, mostWords: Math.max(removed.length, added.length) };
}

/** An entry whose words mostly vary, such as an ad, is noise as a whole, since ads may share a word by chance. */
function rotatingEntries({ text }: Passage): Place[] {
  const moving = new Map<number, { share: number; plainWords: number }>();
  for (const word of text.differences.flatMap(({ added }) => added)) {
    const { share = 0, plainWords = 0 } = moving.get(Math.floor(word.left)) ?? {};
    moving.set(Math.floor(word.left), {
      share: share + word.right - word.left,
      plainWords: plainWords + Number(isPlain(word)),
    });
  }
  return [...moving]
    .filter(([, { share, plainWords }]) => share > 0.5 && plainWords > 1)
    .map(([left]) => ({ left, right: left + 1, mostWords: Infinity }));
}

function merged(places: readonly Place[]): Place[] {
  const result: Place[] = [];
  for (const place of places.toSorted((a, b) => a.left - b.left)) {
    const last = result.at(-1);
    if (!last || last.right < place.left) result.push({ ...place });
    else {
      last.mostWords =
        last.right === place.left && last.left < place.left
          ? last.mostWords + place.mostWords
          : Math.max(last.mostWords, place.mostWords);
      last.right = Math.max(last.right, place.right);
    }
  }
  return result;
}

function outside(wordDiff: WordDiff, places: readonly Place[]): WordDiff {
  const isNoise = ({ left, right, removed }: Difference): boolean => {
    let [low, high] = [0, places.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((places[middle] as Place).right < right) low = middle + 1;
      else high = middle;
    }
    const place = places[low];
    return place !== undefined && place.left <= left && removed.length <= place.mostWords;
  };
  return { ...wordDiff, differences: wordDiff.differences.filter((difference) => !isNoise(difference)) };
}

import { distance } from 'fastest-levenshtein';
import { groupBy } from '../../model/group-by.js';
import { tokensOf } from '../../model/text.js';

/** What an item is known by. */
export interface Identity {
  /** Equal for items that are the same in all that is compared. */
  readonly key: string;
  readonly url: string | null;
  readonly title: string;
  readonly text: string;
}

/** An item is tried for likeness against this many others, which keeps a long list's cost in step with its length. */
const MOST_TRIED = 20;
const LEAST_DISTINCTIVE = 40;

/** Pairs the items of two versions: by link, then by title, then by likeness. Maps each later item to its earlier self. */
export function matchItems<One extends Identity>(before: readonly One[], after: readonly One[]): Map<One, One> {
  const pairs = new Map<One, One>();
  let [old, fresh] = [before, after];
  const pairBy = (keyOf: (item: One) => string | null, score: (earlier: One, later: One) => number): void => {
    const waiting = groupBy(old.toReversed(), keyOf);
    const taken = new Set<One>();
    for (const item of fresh) {
      const key = keyOf(item);
      const candidates = (key !== null && waiting.get(key)) || [];
      let [best, most] = [-1, 0];
      for (let at = candidates.length - 1; at >= Math.max(candidates.length - MOST_TRIED, 0) && most < 1; at--) {
        const likeness = score(candidates[at] as One, item);
        if (likeness > most) [best, most] = [at, likeness];
      }
      if (best < 0) continue;
      const [earlier] = candidates.splice(best, 1) as [One];
      pairs.set(item, earlier);
      taken.add(earlier);
    }
    [old, fresh] = [old.filter((item) => !taken.has(item)), fresh.filter((item) => !pairs.has(item))];
  };
  const [isOwnLink, isOwnBody] = [uniqueIn([before, after], ({ url }) => url), uniqueIn([before, after], bodyOf)];
  const linksDiffer = (one: One, other: One): boolean => isOwnLink(one) && isOwnLink(other) && one.url !== other.url;

  pairBy(
    ({ key }) => key,
    () => 1,
  );
  pairBy(
    (item) => (isOwnLink(item) ? item.url : null),
    () => 1,
  );
  // Two openings may share a title. Under another link, an item is the same only if its words are.
  pairBy(
    ({ title }) => title.toLowerCase(),
    (one, other) =>
      linksDiffer(one, other) ? Number(wordsOf(one) === wordsOf(other)) : 0.01 + shared(one.text, other.text),
  );
  pairBy(
    (item) => (bodyOf(item).length >= LEAST_DISTINCTIVE && isOwnBody(item) ? bodyOf(item) : null),
    (one, other) =>
      Number(!linksDiffer(one, other) && shared(one.title, other.title) > 0 && numbersOf(one) === numbersOf(other)),
  );
  pairBy(
    () => '',
    (one, other) => (linksDiffer(one, other) || !isRetitled(one, other) ? 0 : shared(one.text, other.text)),
  );
  return pairs;
}

/** Tells the items whose value no other item of the same version has. */
function uniqueIn<One>(
  versions: readonly (readonly One[])[],
  read: (item: One) => string | null,
): (item: One) => boolean {
  let unique: Set<One | undefined> | undefined;
  const loners = (items: readonly One[]): One[] =>
    [...groupBy(items, read)].flatMap(([value, group]) => (value !== null && group.length === 1 ? group : []));
  return (item) => {
    unique ??= new Set(versions.flatMap(loners));
    return unique.has(item);
  };
}

const bodyOf = ({ text, title }: Identity): string => text.replace(title, '');
const wordsOf = ({ text }: Identity): string => text.replace(/\P{L}+/gu, ' ');
const numbersOf = ({ title }: Identity): string => title.replace(/\D+/g, ' ').trim();

/** Whether a title was corrected or added to. "Model 3" is not a corrected "Model 2". */
function isRetitled(one: Identity, other: Identity): boolean {
  const [short, long] = [one.title, other.title].sort((a, b) => a.length - b.length) as [string, string];
  const isSentence = short.split(' ').length >= 6;
  if (isSentence) return shared(short, long) >= 0.75;
  if (numbersOf(one) !== numbersOf(other) && /\d/.test(short)) return false;
  const isTypo = short.length >= 8 && distance(short, long) <= (short.length >= 16 ? 2 : 1) && !/ \S\S?$/.test(short);
  return (isTypo || (long.includes(short) && 2 * short.length >= long.length)) && shared(one.text, other.text) >= 0.5;
}

/** The share of their words that two texts have in common. */
function shared(one: string, other: string): number {
  const [own, others] = [new Set(tokensOf(one.slice(0, 1000))), new Set(tokensOf(other.slice(0, 1000)))];
  return (2 * [...own].filter((token) => others.has(token)).length) / Math.max(own.size + others.size, 1);
}

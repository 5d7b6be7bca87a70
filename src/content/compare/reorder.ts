import { shapeOf } from './churn/find.js';
import { editsBetween } from './edits.js';
import type { Entry, View } from './view.js';

/** Repeated entries, such as "Add to cart", are no use in finding a card. */
const MOST_PLACES_TRIED = 50;

/** Sorts the cards within each group into the order that they have in `reference`. */
export function inOrderOf(reference: readonly Entry[], { entries, decks }: View): readonly Entry[] {
  const isSame = entries.length === reference.length && entries.every(({ key }, at) => key === reference[at]?.key);
  if (isSame || decks.length === 0) return entries;
  const finder = new CardFinder(reference);
  const ordered = [...entries];
  for (const cuts of decks) {
    const taken = new Set<number>();
    let place = -1;
    const cards = cuts.slice(1).map((end, index) => {
      const card = ordered.slice(cuts[index], end);
      // A new card stays behind the one before it.
      place = finder.placeOf(card, cuts[0] ?? 0, taken) ?? place;
      taken.add(place);
      return { card, place };
    });
    let next = cuts[0] ?? 0;
    for (const { card } of cards.sort((a, b) => a.place - b.place)) for (const entry of card) ordered[next++] = entry;
  }
  // A new card can be mistaken for an old one that shares a word, and would then be moved for nothing.
  const left = ordered.every((entry, index) => entry === entries[index]) ? 0 : distance(reference, ordered);
  return left > 0 && distance(reference, entries) <= left ? entries : ordered;
}

function distance(before: readonly Entry[], after: readonly Entry[]): number {
  const edits = editsBetween(before.map(shapeOf), after.map(shapeOf));
  return edits.reduce((sum, { from, to, start, end }) => sum + to - from + end - start, 0);
}

/** Finds cards by their shapes, since a card's times and counts move. */
class CardFinder {
  readonly #byShape: Map<string, number[]>;
  #byWord: Map<string, number[]> | undefined;

  constructor(private readonly reference: readonly Entry[]) {
    this.#byShape = this.#index((entry) => [shapeOf(entry)]);
  }

  /** Finds the card in the reference. An edited card is found by its first unique entry or word. */
  placeOf(card: readonly Entry[], near: number, taken: ReadonlySet<number>): number | undefined {
    const places = card.map((entry) => this.#byShape.get(shapeOf(entry)) ?? []);
    const isAt = (start: number, termOf: (entry: Entry) => string): boolean =>
      card.every((entry, at) => {
        const other = this.reference[start + at];
        return other !== undefined && termOf(entry) === termOf(other);
      });
    const isInexact = (start: number): number => Number(!isAt(start, ({ key }) => key));
    const rarest = places.reduce((best, { length }, index) => (length < (places[best]?.length ?? 0) ? index : best), 0);
    const candidates = places[rarest] ?? [];
    const [whole] = (candidates.length > MOST_PLACES_TRIED ? [] : candidates)
      .map((place) => place - rarest)
      .filter((start) => !taken.has(start) && isAt(start, shapeOf))
      .sort(
        (a, b) =>
          isInexact(a) - isInexact(b) || Number(a < near) - Number(b < near) || Math.abs(a - near) - Math.abs(b - near),
      );
    return whole ?? places.find(({ length }) => length === 1)?.[0] ?? this.#placeByWord(card);
  }

  #placeByWord(card: readonly Entry[]): number | undefined {
    const wordsIn = (entry: Entry): string[] => shapeOf(entry).split(' ');
    this.#byWord ??= this.#index((entry) => new Set(wordsIn(entry)));
    const byWord = this.#byWord;
    return card.flatMap((entry) => wordsIn(entry).map((word) => byWord.get(word))).find((at) => at?.length === 1)?.[0];
  }

  #index(termsOf: (entry: Entry) => Iterable<string>): Map<string, number[]> {
    const places = new Map<string, number[]>();
    this.reference.forEach((entry, index) => {
      for (const term of termsOf(entry)) if (!places.get(term)?.push(index)) places.set(term, [index]);
    });
    return places;
  }
}

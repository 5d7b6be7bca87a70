import type { Content } from '../../model/block.js';
import type { Hunk } from '../../model/change.js';
import { type Overrides, textPattern } from '../../model/rules.js';
import { viewOf } from '../compare/view.js';
import { PRICE } from '../phrases.js';
import type { Part } from '../regions/outline.js';
import type { Regions } from '../regions/regions.js';
import { PlaceFinder } from './place-finder.js';
import { patternsFor, patternsForWordings } from './place-pattern.js';
import { PlaceSelectors } from './place-selector.js';
import { type Place, placesOf } from './places.js';

/** The ways to ignore one place, narrowest first. */
export interface Advice extends Pick<Place, 'before' | 'after'> {
  readonly kind: Place['kind'] | 'target';
  readonly rules: readonly Overrides[];
}

const MOST_PLACES = 20;

/** Takes the page as the passage's later version had it. A rule is offered only if it matches that one place there. */
export function adviceOn(hunk: Hunk, regions: Regions, content: Content): Advice[] {
  const passage = placesOf(hunk);
  const finder = new PlaceFinder(regions);
  const moving = passage.places.flatMap(({ kind, after }) =>
    kind === 'figure' || after === '' ? [] : after.slice(0, 12),
  );
  const selectors = new PlaceSelectors(regions.outline, (label) => !moving.some((words) => label.includes(words)));
  const ignoring = (boxes: readonly Part[], isFigure = false): Overrides[] =>
    boxes.map((box) => ({ ignore: [isFigure ? selectors.ofFigure(box) : selectors.of(box)] }));
  const texts = viewOf(content).entries.map(({ text }) => text);
  const matchesOnce = (pattern: string): boolean => {
    const expression = textPattern(pattern);
    return texts.reduce((count, text) => count + (text.match(expression)?.length ?? 0), 0) <= 1;
  };

  // The first offer is the one that people take unread, so that must not be a price.
  const isPrice = ({ start, end, after }: Place): number =>
    PRICE.test(after) ? 2 : Number(PRICE.test(passage.text.slice(Math.max(start - 2, 0), end + 2)));
  const inText = passage.places
    .toSorted((a, b) => isPrice(a) - isPrice(b))
    .slice(0, MOST_PLACES)
    .map((place): Advice => {
      const { kind, before, after } = place;
      const pattern = patternsFor(place, passage).find(matchesOnce);
      const wordings = kind === 'line' && !pattern ? patternsForWordings(place) : [];
      const rules = [
        ...(pattern ? [{ ignoreText: [pattern] }] : []),
        ...ignoring(finder.boxesOf(place, passage, hunk.section), kind === 'figure'),
        ...(wordings.length > 0 && wordings.every(matchesOnce) ? [{ ignoreText: wordings }] : []),
      ];
      return { kind, before, after, rules };
    });
  if (inText.length > 0) return inText;
  const { text, places } = placesOf({ ...hunk, spans: hunk.targets });
  const lines = new Set(
    places.map(({ start }) => text.slice(text.lastIndexOf('\n', start) + 1).split('\n', 1)[0] as string),
  );
  return [...lines]
    .slice(0, MOST_PLACES)
    .map((target) => ({ kind: 'target', before: '', after: target, rules: ignoring(finder.pointingAt(target)) }));
}

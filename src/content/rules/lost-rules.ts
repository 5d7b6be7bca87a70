import type { Content } from '../../model/block.js';
import type { LostRule, PageRules } from '../../model/rules.js';
import type { Snapshot, SnapshotElement } from '../../model/snapshot.js';
import { maskIgnored } from '../compare/ignored-text.js';
import { viewOf } from '../compare/view.js';
import { labelOf, shapeOf } from '../label.js';
import { PRICE } from '../phrases.js';
import { select } from '../selectors.js';
import { findAll } from '../tree.js';

export interface Reading {
  readonly snapshot: Pick<Snapshot, 'body'>;
  readonly content: Content;
}

type Loss = Pick<LostRule, 'held' | 'holds'>;

/** Only a selector that goes by position can come to match another element while its own is still there. */
const POSITIONAL = /:(nth|first|last|only)-|[+~]/;
const EXCERPT = 40;

/** The rules that matched a page before and no longer do, or now match something else. `known` were lost already. */
export function lostRules(rules: PageRules, before: Reading, after: Reading, known: readonly LostRule[]): LostRule[] {
  return (['content', 'ignore', 'ignoreText'] as const).flatMap((field) =>
    [...new Set(rules[field])].flatMap((value) => {
      const held = known.find((one) => one.field === field && one.value === value);
      const loss = (field === 'ignoreText' ? lossOfPattern : lossOfSelector)(value, before, after, held);
      return loss ? { field, value, held: loss.held, holds: loss.holds } : [];
    }),
  );
}

function lossOfPattern(pattern: string, before: Reading, after: Reading, known: Loss | undefined): Loss | undefined {
  const lineMatched = ({ content }: Reading): string | undefined => {
    const texts = viewOf(content).entries.map(({ text }) => text);
    const masked = maskIgnored(texts, [pattern]);
    return texts.find((text, index) => text !== masked[index]);
  };
  if (lineMatched(after) !== undefined) return undefined;
  const held = known?.held ?? lineMatched(before)?.slice(0, EXCERPT);
  return held === undefined ? undefined : { held, holds: null };
}

function lossOfSelector(selector: string, before: Reading, after: Reading, known: Loss | undefined): Loss | undefined {
  const matchedIn = ({ snapshot }: Reading): SnapshotElement[] => [...select(snapshot.body, [selector])];
  const all = matchedIn(after);
  const [now] = all;
  const [was, second] = known ? [] : matchedIn(before);
  const held = known?.held ?? (was && labelOf(was));
  if (held === undefined) return undefined;
  if (!now) return { held, holds: null };
  // A selector that named one place has spread if it takes a second by its label or position, or takes in a price.
  const wasSole = known ? known.holds !== null : second === undefined;
  const own = all.findIndex((one) => shapeOf(labelOf(one)) === shapeOf(held));
  const namesPlace = POSITIONAL.test(selector) || selector.includes(':label(');
  const stray = all.find(
    (one, index) => own >= 0 && index !== own && (namesPlace || (!PRICE.test(held) && PRICE.test(labelOf(one)))),
  );
  if (wasSole && stray) return { held, holds: labelOf(stray) };
  const holds = labelOf(now);
  if (!POSITIONAL.test(selector) || shapeOf(holds) === shapeOf(held)) return undefined;
  // Text that merely rotates is in one snapshot only. If either text is in both, the selector has moved between elements.
  const shows = ({ snapshot }: Reading, label: string): boolean =>
    label !== '' &&
    findAll(snapshot.body, (one) => one.tag === now.tag && shapeOf(labelOf(one)) === shapeOf(label)).length > 0;
  const hasMoved = shows(after, held) || (known ? known.holds !== null : shows(before, holds));
  return hasMoved ? { held, holds } : undefined;
}

import { isElement, visibleText } from '../tree.js';
import { keptCounts } from './kept.js';
import { holds, type Outline, ownSize, type Part, walkKept } from './outline.js';
import { boilerplate, type Layout } from './signals.js';

/** Equal values in these are facts, not copies. */
const MAY_REPEAT = /^(pre|code|table|thead|tbody|tr|td|th|dt|dd|blockquote|math|svg)$/;
const VARIANT_NAME = /clone|duplicate|mobile|desktop|tablet|\b(sm|md|lg|xl):hidden|\bd-(sm|md|lg|xl)-none/i;
const SHORTEST_VARIANT = 30;
/** Neighbouring cells of a grid may say the same, but not at this length. */
const SHORTEST_COPY = 200;

/**
 * Drops a box that only repeats text from just before it, as a layout for phones or a carousel's clone does.
 * No edit is lost, since a copy that differs by a word is no copy.
 */
export function dropCopies({ outline, headline }: Layout): void {
  const kept = keptCounts(outline);
  const sources = sourcesOf(outline);
  const isCopy = (part: Part, previous: Part, parent: Part): boolean => {
    const source = sources[part.first] as number;
    const { size } = kept(part);
    if (source < parent.first || holds(part, headline) || (part.inPanel && !parent.inPanel)) return false;
    if (size >= SHORTEST_VARIANT && (isVariant(part) || isVariant(previous))) return true;
    if (source < previous.first) return false;
    // A page may give one text for the eye and the same again for screen readers.
    if (size === kept(previous).size && isAriaHidden(part) !== isAriaHidden(previous)) return true;
    return !part.element.inline && (size >= SHORTEST_COPY || (size >= SHORTEST_VARIANT && part.headings > 0));
  };
  const search = (parent: Part): void => {
    let previous: Part | undefined;
    for (const part of parent.children.filter((child) => kept(child).size > 0)) {
      if (MAY_REPEAT.test(part.tag) || part.element.formula) previous = part;
      else if (previous && isCopy(part, previous, parent)) part.verdict = boilerplate('repeats the text before it');
      else {
        search(part);
        previous = part;
      }
    }
  };
  search(outline.body);
}

const isVariant = ({ element }: Part): boolean => VARIANT_NAME.test(element.attrs?.class ?? '');
const isAriaHidden = ({ element }: Part): boolean => element.attrs?.['aria-hidden'] === 'true';

/** For each part, how far back one must go to have seen all that it says before. It is -1 if one is new. */
function sourcesOf({ body, parts }: Outline): number[] {
  const sources = parts.map(() => Infinity);
  const lastSeen = new Map<string, number>();
  const visited: Part[] = [];
  walkKept(body, (part) => {
    const key = keyOf(part);
    if (key !== '') {
      sources[part.first] = lastSeen.get(key) ?? -1;
      lastSeen.set(key, part.first);
    }
    visited.push(part);
    return true;
  });
  for (const { first, parent = body } of visited.reverse())
    sources[parent.first] = Math.min(sources[parent.first] as number, sources[first] as number);
  return sources;
}

/** All that a part says by itself, without its children: its text, its target, its state and its icon's name. */
function keyOf(part: Part): string {
  const { children = [], attrs = {}, before, after, name, label, formula, checked, disabled, struck } = part.element;
  const own = ownSize(part) > 0 ? children.filter((node) => !isElement(node)).join('') : '';
  const text = part.tag === 'select' ? visibleText(part.element) : own;
  const iconName =
    part.size === 0 ? [attrs.alt, attrs['aria-label'], attrs.title, attrs.type === 'submit' && attrs.value] : [];
  const state = [checked !== undefined && `checked ${checked}`, disabled && 'disabled', struck && 'struck'];
  return [text, attrs.href, before, after, name, label, formula && JSON.stringify(formula), ...iconName, ...state]
    .filter(Boolean)
    .join('|')
    .replace(/\s+/g, '');
}

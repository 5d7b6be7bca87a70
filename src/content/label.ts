import type { SnapshotElement } from '../model/snapshot.js';
import { collapseSpace } from '../model/text.js';
import { isElement } from './tree.js';

/** A figure, with its separators and a short form such as `1.2k`. */
export const FIGURE: RegExp = /\d(?:[\d.,:]*\d)?(?:[kKM]\b)?/g;
const MOST_WORDS = 5;
const MOST_CHARACTERS = 40;

/** A text with `#` for each figure. */
export function shapeOf(text: string): string {
  return text.replace(FIGURE, '#');
}

/** What `:label("…")` knows an element by: the start of its first line, up to a colon or five words. */
export function labelOf(element: SnapshotElement): string {
  // These signs would need escaping in a selector.
  const line = collapseSpace(firstLineOf(element).replace(/["'()\\]/g, '')).trim();
  const words = line.split(' ', MOST_WORDS).join(' ');
  const caption = /^.*?(?::(?= |$)|：)/.exec(words)?.[0] ?? words;
  return [...caption.slice(0, 2 * MOST_CHARACTERS)].slice(0, MOST_CHARACTERS).join('').trim();
}

function firstLineOf(element: SnapshotElement): string {
  let line = '';
  /** Returns whether the line has ended. */
  const gather = ({ children = [] }: SnapshotElement): boolean =>
    children.some((node) => {
      if (!isElement(node)) line = (line + node).trimStart();
      else if (node.hidden) return false;
      else if (node.inline && node.tag !== 'br') return gather(node);
      else return line !== '' || gather(node) || line !== '';
      return line.length > 4 * MOST_CHARACTERS;
    });
  gather(element);
  return line;
}

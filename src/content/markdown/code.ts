import type { Block } from '../../model/block.js';
import { printable } from '../../model/printable.js';
import type { SnapshotElement } from '../../model/snapshot.js';
import { isElement, visibleChildren, visibleText } from '../tree.js';
import { backticksAround } from './escape.js';
import { countsUp, isSetApart, numbersIn } from './line-numbers.js';

type IsKept = (element: SnapshotElement) => boolean;

/** Code, or what may be the numbers of its lines. */
type Piece = string | { readonly text: string; readonly numbers: readonly number[] };

/** A fenced block; undefined if the code is blank. */
export function codeBlock(code: string, language = ''): Block | undefined {
  const text = printable(code)
    .replace(/^\s*\n/, '')
    .trimEnd();
  if (text === '') return undefined;
  const fence = backticksAround(text, 3);
  return { kind: 'code', markdown: `${fence}${language}\n${text}\n${fence}`, text };
}

/** An element's text with its indentation, and without the numbers of its lines. */
export function codeIn(root: SnapshotElement, isKept: IsKept): string {
  const pieces = piecesOf(root, isKept);
  const numbers = pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.numbers));
  const code = pieces.filter((piece) => typeof piece === 'string').join('');
  // An excerpt may skip lines, and some highlighters number only every fifth.
  const rises = numbers.every((number, index) => index === 0 || number > (numbers[index - 1] as number));
  if (!rises || code.trim() === '')
    return pieces.map((piece) => (typeof piece === 'string' ? piece : piece.text)).join('');
  // A single space before every line only kept it off its number.
  const isSpaced = numbers.length > 0 && /^ \S/m.test(code) && !/^\S/m.test(code);
  return isSpaced ? code.replace(/^ /gm, '') : code;
}

function piecesOf(root: SnapshotElement, isKept: IsKept): Piece[] {
  const pieces: Piece[] = [];
  let isAtLineStart = true;
  /** The line has text or a number. With a number, it counts even if it stays blank. */
  let hasBegun = false;
  let followsLine = false;
  const codeClasses = new Set<string | undefined>();
  const add = (text: string): void => {
    if (text === '') return;
    pieces.push(text);
    followsLine = false;
    isAtLineStart = text.endsWith('\n');
    hasBegun = !isAtLineStart;
  };
  const addText = (text: string): void => {
    if (followsLine && !isAtLineStart && /^[^\n]/.test(text)) add('\n');
    add(text);
  };
  const addNumbers = (element: SnapshotElement, parent: SnapshotElement): boolean => {
    const isFirstCell = element.tag === 'td' && parent.children?.find(isElement) === element;
    const numbers = isSetApart(element) || isFirstCell ? numbersIn(element) : undefined;
    // Some highlighters give a class such as "line-number" to the whole line.
    if (!numbers && isSetApart(element)) codeClasses.add(element.attrs?.class);
    const isWholeLine =
      numbers?.length === 1 && (codeClasses.has(element.attrs?.class) || /\d\n/.test(visibleText(element)));
    if (isWholeLine && !element.gutter && !isFirstCell) return false;
    if (!numbers?.length || !(numbers.length > 1 ? countsUp(numbers) : isAtLineStart && !hasBegun)) return false;
    pieces.push({ text: visibleText(element), numbers });
    hasBegun ||= numbers.length === 1;
    return true;
  };
  const gather = (parent: SnapshotElement): void => {
    // Highlighters that make each line a block leave the line ends out of the text. Blocks within a line are its columns.
    const holdsLines = parent === root || /^(pre|code)$/.test(parent.tag);
    for (const child of parent.children ?? []) {
      if (!isElement(child)) addText(/^(table|tbody|tr)$/.test(parent.tag) ? '' : child);
      else if (child.tag === 'br') addText('\n');
      else if (isKept(child) && child.tag !== 'button') {
        const isLine = /^(div|tr|li|p)$/.test(child.tag) || (holdsLines && !child.inline);
        if (isLine && !isAtLineStart) add('\n');
        if (addNumbers(child, parent)) continue;
        const [count, hadBegun] = [pieces.length, hasBegun];
        gather(child);
        const isBlank = pieces.length === count ? child.tag === 'tr' : isAtLineStart && hasBegun && !hadBegun;
        if (isLine && isBlank) add('\n');
        followsLine ||= isLine;
      }
    }
  };
  gather(root);
  return pieces;
}

/** The language that a highlighter named on the element or on its first child. */
export function languageOf(element: SnapshotElement): string | undefined {
  const classes = [element, ...visibleChildren(element).slice(0, 1)].map(({ attrs }) => attrs?.class).join(' ');
  return /\b(?:lang|language|highlight)-(?!default\b|none\b)([\w+#-]+)/.exec(classes)?.[1];
}

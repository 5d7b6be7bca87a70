import type { SnapshotElement } from '../../model/snapshot.js';
import { isElement, visibleChildren, visibleText } from '../tree.js';
import { codeIn } from './code.js';
import { countsUp, isSetApart, numbersIn } from './line-numbers.js';

const hasOwnText = ({ children = [] }: SnapshotElement): boolean =>
  children.some((child) => !isElement(child) && child.trim() !== '');

/** Whether all of an element's text is code. */
function isCode(element: SnapshotElement): boolean {
  if (element.tag === 'pre' || element.preformatted) return true;
  const children = visibleChildren(element).filter(({ tag, children }) => tag !== 'button' && children);
  return children.length > 0 && !hasOwnText(element) && children.every(isCode);
}

/** The code of an element that holds a column of line numbers, and that code beside it. */
export function codeBesideGutter(
  element: SnapshotElement,
): { gutter: SnapshotElement; code: SnapshotElement } | undefined {
  const children = visibleChildren(element);
  if (children.length < 2 || children.length > 5) return undefined;
  for (const [index, gutter] of children.entries()) {
    const numbers = numbersIn(gutter);
    if (!numbers || !countsUp(numbers)) continue;
    // A lone number before a command may be that of a step, and one after it may be its output.
    const isMarked = isSetApart(gutter) || visibleChildren(gutter).some(isSetApart);
    const next = numbers.length > 1 || isMarked || gutter.tag === 'td' ? children[index + 1] : undefined;
    const isColumn = isMarked || gutter.tag === 'td' || !isCode(gutter) || isLeftOf(gutter, next);
    const code = [isColumn ? next : undefined, isMarked ? children[index - 1] : undefined].find(
      (sibling) => sibling && isCode(sibling),
    );
    const lines =
      code &&
      codeIn(code, ({ hidden }) => !hidden)
        .trimEnd()
        .split('\n');
    if (code && lines && Math.abs(lines.length - numbers.length) <= 2) return { gutter, code };
  }
  return undefined;
}

function isLeftOf({ box }: SnapshotElement, other: SnapshotElement | undefined): boolean {
  return box !== undefined && other?.box !== undefined && box[0] + box[2] <= other.box[0] + 1;
}

/** The lines of an element whose children are rows, each with a line's number and then its code. */
export function numberedLines(element: SnapshotElement): SnapshotElement[] | undefined {
  const numbers: number[] = [];
  const lines: SnapshotElement[] = [];
  let hasCode = false;
  for (const row of visibleChildren(element)) {
    const [gutter, line, ...others] = visibleChildren(row);
    if (!gutter || !line || others.length > 0 || hasOwnText(row)) return undefined;
    const own = gutter.tag === 'td' || isSetApart(gutter) ? numbersIn(gutter) : undefined;
    // Numbered steps may each have a command too, so inline code needs a gutter that says what it is.
    const isDeclared = isSetApart(gutter) || gutter.attrs?.['data-line-number'] !== undefined;
    const holdsCode = own !== undefined && (isCode(line) || (isDeclared && visibleChildren(line)[0]?.tag === 'code'));
    if (!own || own.length > 1 || !(holdsCode || visibleText(line).trim() === '')) return undefined;
    hasCode ||= holdsCode;
    numbers.push(...own);
    lines.push(line);
  }
  // CSS may generate the numbers, which leaves their cells empty.
  return lines.length > 1 && hasCode && (numbers.length === 0 || countsUp(numbers)) ? lines : undefined;
}

/** Whether a table only sets line numbers beside code. */
export function isNumberedCode(table: SnapshotElement): boolean {
  const [body, ...others] = visibleChildren(table);
  const [row, secondRow] = body ? visibleChildren(body) : [];
  if (!body || !row || others.length > 0) return false;
  return (secondRow ? numberedLines(body) : codeBesideGutter(row)) !== undefined;
}

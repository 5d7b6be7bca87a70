import type { SnapshotElement, SnapshotNode } from '../../model/snapshot.js';
import { isElement } from '../tree.js';

/** A saved page may lack the stylesheet that sets its line numbers apart. */
const NAMED = /line-?n(o|um)|gutter|(^|[\s_-])ln[ot]?($|[\s_-])/i;

/** The numbers that are all of an element's text; undefined if it has any other. */
export function numbersIn(element: SnapshotElement): number[] | undefined {
  const numbers: number[] = [];
  const gather = (node: SnapshotNode): boolean => {
    if (isElement(node)) return node.hidden === true || (node.children ?? []).every(gather);
    if (!/^[\d\s.:|]*$/.test(node)) return false;
    for (const digits of node.match(/\d+/g) ?? []) numbers.push(Number(digits));
    return true;
  };
  return gather(element) ? numbers : undefined;
}

export function countsUp(numbers: readonly number[]): boolean {
  return numbers.length > 0 && numbers.every((number, index) => number === (numbers[0] as number) + index);
}

/** Whether an element's style or markup says that it is no part of the code beside it. */
export function isSetApart({ gutter, attrs }: SnapshotElement): boolean {
  return gutter === true || attrs?.['aria-hidden'] === 'true' || NAMED.test(attrs?.class ?? '');
}

import type { Block } from '../../model/block.js';
import type { SnapshotElement } from '../../model/snapshot.js';
import { findAll, headingLevel, visibleChildren } from '../tree.js';
import type { WrittenLine } from './line.js';

const WIDEST_SPAN = 50;

/** The cells of a table that holds data, row by row; undefined for one that only lays out the page. */
export function dataRows(
  table: SnapshotElement,
  isKept: (element: SnapshotElement) => boolean,
): SnapshotElement[][] | undefined {
  if (table.attrs?.role === 'presentation') return undefined;
  const holdsLayout = (inner: SnapshotElement): boolean =>
    /^(table|pre|ul|ol)$/.test(inner.tag) || headingLevel(inner) !== undefined;
  const isRow = ({ tag }: SnapshotElement): boolean => tag === 'tr';
  const isCell = ({ tag }: SnapshotElement): boolean => tag === 'td' || tag === 'th';
  const rows = findAll(table, isRow, (inner) => !isKept(inner))
    .filter(isKept)
    .map((row) =>
      visibleChildren(row)
        .filter(isCell)
        .map((cell) => (row.struck && isKept(cell) ? { ...cell, struck: row.struck } : cell)),
    )
    .filter((cells) => cells.length > 0);
  const hasHeader = rows[0]?.every((cell) => cell.tag === 'th');
  const isData = rows.some((cells) => cells.length > 1) && (hasHeader || findAll(table, holdsLayout).length === 0);
  return isData ? rows : undefined;
}

/** Whether a row has one cell, which spans the others. */
export function isWideRow(row: SnapshotElement): boolean {
  const [cell, other] = visibleChildren(row);
  return cell?.attrs?.colspan !== undefined && other === undefined;
}

/** The rows of a table in which a row's button unfolds a wide row with another table, as a schema's fields do. */
export function treeRows(table: SnapshotElement, isInTree: boolean): SnapshotElement[] | undefined {
  const rows = findAll(table, ({ tag }) => tag === 'tr');
  if (isInTree) return rows;
  const holds = (row: SnapshotElement | undefined, name: string): boolean =>
    row !== undefined && findAll(row, ({ tag }) => tag === name).length > 0;
  return rows.some((row, at) => isWideRow(row) && holds(rows[at - 1], 'button') && holds(row, 'table'))
    ? rows
    : undefined;
}

/** Each cell in its column. The places that a cell spans are left empty. */
function gridOf(rows: readonly SnapshotElement[][]): (SnapshotElement | undefined)[][] {
  const spanOf = (written: string | undefined): number => Math.max(Math.trunc(Number(written)) || 1, 1);
  const freeFromRow: number[] = [];
  return rows.map((cells, row) => {
    const places: (SnapshotElement | undefined)[] = [];
    for (const cell of cells) {
      while ((freeFromRow[places.length] ?? 0) > row) places.push(undefined);
      for (let step = 0; step < Math.min(spanOf(cell.attrs?.colspan), WIDEST_SPAN); step++) {
        if (places.length < WIDEST_SPAN) freeFromRow[places.length] = row + spanOf(cell.attrs?.rowspan);
        places.push(step === 0 ? cell : undefined);
      }
    }
    return places;
  });
}

/** One block for each row, so that an edited cell is a small change. The first row serves as the header. */
export function rowBlocks(
  rows: readonly SnapshotElement[][],
  read: (cell: SnapshotElement) => WrittenLine | undefined,
): Block[] {
  const grid = gridOf(rows).map((cells) => cells.map((cell) => cell && read(cell)));
  const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  return grid.map((cells, index) => {
    const row = `| ${cells.map((cell) => cell?.markdown ?? '').join(' | ')} |`;
    return {
      kind: 'row',
      markdown: index === 0 ? `${row}${'  |'.repeat(width - cells.length)}\n|${' --- |'.repeat(width)}` : row,
      text: cells.map((cell) => cell?.text ?? '').join('\t'),
      targets: cells.flatMap((cell) => cell?.targets ?? []),
      ...(index > 0 && { tight: true }),
    };
  });
}

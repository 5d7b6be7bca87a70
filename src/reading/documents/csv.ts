import { parse } from 'csv-parse/sync';
import { LIMITS } from '../../model/limits.js';
import { Allowance, type DocumentBody, table, tooLarge } from './elements.js';

const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLED_ROWS = 20;

/** A table, with the first row as its header. Undefined if a quote is never closed. */
export function readCsv(whole: string, separator?: string): DocumentBody | undefined {
  const [hint = '', named] = /^sep=(.)\r?\n/.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const rows = rowsOf(text, separator ?? named ?? separatorOf(text), LIMITS.documentBlocks + 1);
  if (!rows) return undefined;
  const allowance = new Allowance();
  for (const cells of rows) allowance.spend(cells.join(' ').length);
  if (rows.reduce((sum, cells) => sum + cells.length, 0) > LIMITS.documentCells)
    throw tooLarge(`${LIMITS.documentCells.toLocaleString('en')} cells`);
  return { children: [table(rows)] };
}

function rowsOf(text: string, delimiter: string, most: number): string[][] | undefined {
  const lenient = { relax_quotes: true, relax_column_count: true, skip_empty_lines: true };
  try {
    return parse(text, { ...lenient, delimiter, record_delimiter: ['\r\n', '\n', '\r'], to: most });
  } catch {
    return undefined;
  }
}

/** The one that cuts the most rows into the same number of cells. */
function separatorOf(text: string): string {
  const scores = SEPARATORS.map((separator) => {
    const widths = (rowsOf(text, separator, SAMPLED_ROWS) ?? []).map((cells) => cells.length).filter((n) => n > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length + width / 1e6));
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))] as string;
}

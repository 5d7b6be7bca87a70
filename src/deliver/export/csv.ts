import { stringify } from 'csv-stringify/sync';
import { printable } from '../../model/printable.js';

/** Spreadsheets skip blanks before a formula's sign, and some accept full-width signs. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^\t/;

function cellOf(value: unknown): string {
  const text = printable(Array.isArray(value) ? value.join('\n') : String(value ?? ''));
  return FORMULA.test(text) ? `'${text}` : text;
}

/** A header, and a row for each record. Every cell is quoted, so that a reader with another separator cannot split it. */
export function* csvRows<Row>(
  rows: Iterable<Row>,
  columns: readonly (keyof Row & string)[],
  bom: boolean,
): Generator<string> {
  // Without a byte order mark, Excel reads a file in the system's legacy encoding.
  yield stringify([columns], { bom, record_delimiter: 'windows' });
  for (const row of rows)
    yield stringify([columns.map((column) => cellOf(row[column]))], { quoted: true, record_delimiter: 'windows' });
}

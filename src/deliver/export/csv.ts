import { stringify } from 'csv-stringify/sync';
import { printable } from '../../model/printable.js';

/** A spreadsheet looks past blanks for the sign, and some take the full-width ones too. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^\t/;

function cellOf(value: unknown): string {
  const text = printable(Array.isArray(value) ? value.join('\n') : String(value ?? ''));
  return FORMULA.test(text) ? `'${text}` : text;
}

/** A header, and a row for each record. Every cell is quoted, so that no reader's other separator starts a new one. */
export function* csvRows<Row>(rows: Iterable<Row>, columns: readonly (keyof Row & string)[]): Generator<string> {
  yield stringify([columns], { record_delimiter: 'windows' });
  for (const row of rows)
    yield stringify([columns.map((column) => cellOf(row[column]))], { quoted: true, record_delimiter: 'windows' });
}

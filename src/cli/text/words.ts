import { resolve } from 'node:path';
import { DEFAULTS } from '../../model/choices.js';
import { formatDuration } from '../../model/duration.js';
import { PAGE_STATES, type PageState, SKIP_REASONS, type SkipReason } from '../../model/page.js';
import { paint } from '../output.js';

export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

/** "in 3h", or "now" for a time that has passed. */
export function fromNow(iso: string): string {
  const wait = Date.parse(iso) - Date.now();
  return wait < 1000 ? 'now' : `in ${formatDuration(wait)}`;
}

export function stateCounts(pages: Readonly<Record<PageState, number>>): string {
  return PAGE_STATES.filter((state) => state === 'ok' || pages[state] > 0)
    .map((state) => `${pages[state].toLocaleString('en')} ${state}`)
    .join(', ');
}

export function skipCounts(skipped: Readonly<Partial<Record<SkipReason, number>>>): string {
  return Object.entries(skipped)
    .sort(([, a], [, b]) => b - a)
    .map(([reason, count]) => `${count.toLocaleString('en')} ${SKIP_REASONS[reason as SkipReason]}`)
    .join(', ');
}

export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A command that can be pasted into a shell as it is. */
export function commandLine(words: readonly string[], storage: string): string {
  const isDefault = resolve(storage) === resolve(DEFAULTS.storage);
  const program = { start: 'npm start --', exec: 'npx freshet' }[process.env.npm_command ?? ''] ?? 'freshet';
  return [program, ...[...words, ...(isDefault ? [] : ['--storage', storage])].map(quoted)].join(' ');
}

/** Rows whose columns line up. */
export function table(rows: readonly (readonly string[])[], indent = ''): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  const padded = (cell: string, column: number): string => cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => indent + row.map(padded).join('  ').trimEnd());
}

export function headedTable(rows: readonly (readonly string[])[]): string[] {
  return table(rows).map((line, index) => (index === 0 ? paint('bold', line) : line));
}

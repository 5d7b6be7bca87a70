import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { describeFileError, FreshetError } from '../model/errors.js';
import { oneLine } from '../model/printable.js';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

const hasColour = process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

/** The text must already be free of control characters. */
export function paint(style: keyof typeof CODES, text: string): string {
  return hasColour && text !== '' ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text;
}

export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

/** Writes one line to standard error, which keeps standard output free for results. */
export function log(message: string): void {
  process.stderr.write(`${oneLine(message)}\n`);
}

export function saveFile(path: string, data: string | Buffer): void {
  try {
    writeFileSync(path, data);
  } catch (error) {
    throw new FreshetError('failure', `Cannot write ${path}: ${describeFileError(error)}.`);
  }
}

/** Waits for a slow reader, so that memory stays flat. */
export async function printEach<Item>(items: Iterable<Item>, format: (item: Item) => string): Promise<number> {
  let count = 0;
  for (const item of items) {
    count++;
    if (!process.stdout.write(`${format(item)}\n`)) await once(process.stdout, 'drain');
  }
  return count;
}

import { once } from 'node:events';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export const hasColour: boolean = process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

/** Colours text that is already printable. */
export function paint(style: keyof typeof CODES, text: string): string {
  return hasColour && text !== '' ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text;
}

export function print(line: string): void {
  process.stdout.write(`${line}\n`);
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

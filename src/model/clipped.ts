import { oneLine } from './printable.js';

/** A text on one line of at most this length, cut between words where it can be. */
export function clipped(text: string, length: number): string {
  const line = oneLine(text);
  return line.length > length ? `${line.slice(0, length - 1).replace(/ \S{0,15}$|[\ud800-\udbff]$/, '')}…` : line;
}

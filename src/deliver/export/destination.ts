import { createWriteStream, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';

export type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Waits for a slow reader, so that memory stays flat. An existing file is replaced only by a complete one. */
export async function writeOut(pieces: Pieces, to: string | Writable, { zips = false } = {}): Promise<void> {
  if (typeof to !== 'string') return pipeline(pieces, to, { end: false });
  const write = (path: string, mode?: number): Promise<void> =>
    zips
      ? pipeline(pieces, createGzip(), createWriteStream(path, { mode }))
      : pipeline(pieces, createWriteStream(path, { mode }));
  const before = statSync(to, { throwIfNoEntry: false });
  // A pipe or a device cannot be replaced.
  if (before && (!before.isFile() || to.startsWith('/dev/'))) return write(to);
  const path = before ? realpathSync(to) : to;
  const draft = `${path}.${process.pid}.draft~`;
  try {
    await write(draft, before?.mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { describeFileError, FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { isGzip } from '../model/text.js';

/** Says what is wrong with one line. The reader adds the file and the line's number. */
export class BadLine extends Error {}

/** Streams a JSON Lines file, gzipped or not, in UTF-8 or UTF-16. Blank lines are skipped. */
export async function readJsonLines(path: string, take: (record: Record<string, unknown>) => void): Promise<void> {
  let number = 1;
  try {
    let unfinished = '';
    let size = 0;
    for await (const text of textOf(path)) {
      const lines = text.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() as string;
      for (const line of lines) {
        takeLine(line, take);
        if (++number > LIMITS.recordedLines) throw pastLimit(LIMITS.recordedLines, 'lines');
      }
      size += text.length;
      if (size > LIMITS.recordedCharacters) throw pastLimit(LIMITS.recordedCharacters, 'characters');
      if (unfinished.length > LIMITS.recordedLineCharacters)
        throw pastLimit(LIMITS.recordedLineCharacters, 'characters in one line');
    }
    takeLine(unfinished, take);
  } catch (error) {
    if (error instanceof BadLine) throw new FreshetError('usage', `${path}, line ${number}: ${error.message}.`);
    const isDamaged = (error as NodeJS.ErrnoException).code?.startsWith('Z_');
    const cause = isDamaged ? `its gzip data is damaged or cut off, from line ${number}` : describeFileError(error);
    throw new FreshetError('usage', `Cannot read ${path}: ${cause}.`);
  }
}

export function pastLimit(limit: number, unit: string): BadLine {
  return new BadLine(`the file is past the limit of ${limit.toLocaleString('en')} ${unit}`);
}

function takeLine(line: string, take: (record: Record<string, unknown>) => void): void {
  // Trimming also drops the byte order mark of a file that was joined to another.
  const json = line.trim();
  if (json === '') return;
  let record: unknown;
  try {
    record = JSON.parse(json);
  } catch {
    throw new BadLine('it is not valid JSON; each line must hold one whole object');
  }
  if (typeof record !== 'object' || record === null || Array.isArray(record)) throw new BadLine('it is no JSON object');
  take(record as Record<string, unknown>);
}

async function* textOf(path: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of await unpacked(createReadStream(path))) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    yield decoder.decode(chunk, { stream: true });
  }
}

/** Looks at the first bytes without reading them twice, since the file may be a pipe. */
async function unpacked(file: Readable): Promise<AsyncIterable<Buffer>> {
  const chunks = file[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return chunks;
  const whole = Readable.from(
    (async function* (): AsyncGenerator<Buffer> {
      yield first.value;
      yield* chunks;
    })(),
  );
  // `pipeline` passes an error on to the last stream, where the reader sees it.
  return isGzip(first.value) ? pipeline(whole, createGunzip(), () => {}) : whole;
}

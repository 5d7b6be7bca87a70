import { pipeline, Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';

export const ENCODINGS = 'gzip, br';

/** As a browser does, these give what there is of a body that was cut off. */
const LENIENT = { finishFlush: constants.Z_SYNC_FLUSH };
const MOST_ENCODINGS = 3;

function decoderFor(encoding: string, firstByte: number): Transform {
  if (encoding === 'br') return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  // Many servers leave zlib's header off "deflate". That header names method 8, and gzip's begins with 1F.
  const isRaw = encoding === 'deflate' && (firstByte & 0x0f) !== 8 && firstByte !== 0x1f;
  return isRaw ? createInflateRaw(LENIENT) : createUnzip(LENIENT);
}

async function* decoded(packed: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<Uint8Array> {
  const source = packed[Symbol.asyncIterator]();
  const { value: first, done } = await source.next();
  if (done) return;
  const decoder = decoderFor(encoding, first[0] ?? 0);
  decoder.write(first);
  // A failure of either stream reaches the reader through the decoder.
  yield* pipeline(Readable.from({ [Symbol.asyncIterator]: () => source }), decoder, () => {});
}

/** Closes a body that may not have been read to its end, which would raise an error. */
export function discard(body: Readable): void {
  body.on('error', () => {}).destroy();
}

/** Unpacks a reply's body by its `Content-Encoding`, and stops reading at `maxBytes` of the result. */
export async function readBody(body: Readable, encoding: string | undefined, maxBytes: number): Promise<Uint8Array> {
  const encodings =
    encoding
      ?.toLowerCase()
      .split(',')
      .map((one) => one.trim()) ?? [];
  const known = encodings.filter((one) => /^((x-)?gzip|deflate|br)$/.test(one)).slice(-MOST_ENCODINGS);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of known.reduceRight<AsyncIterable<Uint8Array>>(decoded, body)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= maxBytes) break;
    }
  } finally {
    discard(body);
  }
  return Buffer.concat(chunks).subarray(0, maxBytes);
}

import { pipeline, type Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';

export const ENCODINGS = 'gzip, br';

/** As a browser does, these give what there is of a body that was cut off. */
function decoderFor(encoding: string): Transform | undefined {
  if (encoding === 'br') return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  return /^(x-)?gzip$|^deflate$/.test(encoding) ? createUnzip({ finishFlush: constants.Z_SYNC_FLUSH }) : undefined;
}

/** Unpacks a reply's body by its `Content-Encoding`, and stops reading at `maxBytes` of the result. */
export async function readBody(body: Readable, encoding: string | undefined, maxBytes: number): Promise<Uint8Array> {
  const decoder = decoderFor(encoding?.trim().toLowerCase() ?? '');
  const chunks: Uint8Array[] = [];
  let size = 0;
  // A failure of either stream reaches the loop through the decoder.
  for await (const chunk of decoder ? pipeline(body, decoder, () => {}) : body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= maxBytes) break;
  }
  return Buffer.concat(chunks).subarray(0, maxBytes);
}

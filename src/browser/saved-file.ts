import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describeFileError } from '../model/errors.js';
import { type Failure, failure } from '../model/failure.js';
import { LIMITS, mebibytes } from '../model/limits.js';
import { encodingOf, isGzip } from '../model/text.js';

/** A saved page as a server would send it. */
export interface SavedFile {
  readonly kind: 'saved';
  readonly body: Buffer;
  readonly contentType: string;
}

const TOO_LARGE = `it is past the limit of ${mebibytes(LIMITS.inputFileBytes)}`;

export function readSavedFile(path: string): SavedFile | Failure {
  let body: Buffer;
  try {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) return failure('it is no regular file', 'never');
    if (stats.size > LIMITS.inputFileBytes) return failure(TOO_LARGE, 'never');
    body = readFileSync(path);
    if (isGzip(body)) body = gunzipSync(body, { maxOutputLength: LIMITS.inputFileBytes });
  } catch (error) {
    return failure(error instanceof RangeError ? TOO_LARGE : describeFileError(error), 'never');
  }
  const start = body.subarray(0, 1024);
  if (encodingOf(body) === 'utf-8' && (start.includes(0) || start.toString('latin1').startsWith('%PDF-')))
    return failure('it is not a web page', 'never');
  // Saving often turns a page into UTF-8 and leaves its <meta> as it was. Other bytes are left to that tag.
  return {
    kind: 'saved',
    body: withClosedFrames(body),
    contentType: isUtf8(body) ? 'text/html; charset=utf-8' : 'text/html',
  };
}

/** `<iframe … />` is harmless in a `<noscript>` while scripts run. Without them it swallows the rest of the page. */
function withClosedFrames(body: Buffer): Buffer {
  return Buffer.from(body.toString('latin1').replace(/<iframe\s[^<>]*\/>/gi, '$&</iframe>'), 'latin1');
}

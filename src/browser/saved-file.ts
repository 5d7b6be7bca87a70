import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describeFileError } from '../model/errors.js';
import { type Failure, failure } from '../model/failure.js';
import { LIMITS, mebibytes } from '../model/limits.js';
import { isGzip } from '../model/text.js';

/** A saved page as a server would send it. */
export interface SavedFile {
  readonly kind: 'saved';
  readonly body: Buffer;
  readonly contentType: string;
}

const TOO_LARGE = `it is past the limit of ${mebibytes(LIMITS.inputFileBytes)}`;
/** A PDF, or any file with a zero byte that does not start with a UTF-16 byte order mark. */
const NOT_HTML = /^%PDF-|^(?!\xff\xfe|\xfe\xff).*\0/s;

export function readSavedFile(path: string): SavedFile | Failure {
  let body: Buffer;
  try {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) return failure('it is not a regular file', 'never');
    if (stats.size > LIMITS.inputFileBytes) return failure(TOO_LARGE, 'never');
    body = readFileSync(path);
    if (isGzip(body)) body = gunzipSync(body, { maxOutputLength: LIMITS.inputFileBytes });
  } catch (error) {
    return failure(error instanceof RangeError ? TOO_LARGE : describeFileError(error), 'never');
  }
  if (NOT_HTML.test(body.toString('latin1', 0, 1024))) return failure('it is not a web page', 'never');
  // Chromium decodes the file. Saving often converts a page to UTF-8 without updating its <meta>, so valid UTF-8 overrides that tag.
  const contentType = isUtf8(body) ? 'text/html; charset=utf-8' : 'text/html';
  return { kind: 'saved', body: withClosedFrames(body), contentType };
}

/** `<iframe … />` is harmless in a `<noscript>` while scripts run. Without them it swallows the rest of the page. */
function withClosedFrames(body: Buffer): Buffer {
  return Buffer.from(body.toString('latin1').replace(/<iframe\s[^<>]*\/>/gi, '$&</iframe>'), 'latin1');
}

import { isAscii, isUtf8, transcode } from 'node:buffer';
import { inflateSync } from 'node:zlib';
import { LIMITS } from './limits.js';

/** Most pages fit in one piece of this size, which spares joining several. */
const CHUNK_SIZE = 65_536;
/** Below this length, setting up a converter costs more than it saves. */
const TRANSCODE_FROM = 4096;

/** Reads deflated UTF-8. Throws if it is longer than a string may be. */
export function inflateText(packed: Uint8Array): string {
  const bytes = inflateSync(packed, { maxOutputLength: LIMITS.unpackedBytes, chunkSize: CHUNK_SIZE });
  // V8's own decoder is several times slower than this detour, once a text has one character outside ASCII.
  const isWorthTranscoding = bytes.length >= TRANSCODE_FROM && !isAscii(bytes) && isUtf8(bytes);
  return isWorthTranscoding ? transcode(bytes, 'utf8', 'utf16le').toString('utf16le') : bytes.toString();
}

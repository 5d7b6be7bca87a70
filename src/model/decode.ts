import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';

/** The WHATWG "decode": a byte order mark wins over the label, and without a known label the text is UTF-8. */
export function decodeText(bytes: Uint8Array, label = ''): string {
  return legacyHookDecode(bytes, normalizeEncoding(label) ?? 'utf-8');
}

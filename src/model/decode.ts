import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';

/** The WHATWG "decode": a byte order mark wins over the label, and without a known label the text is UTF-8. */
export function decodeText(bytes: Uint8Array, label = ''): string {
  return legacyHookDecode(bytes, normalizeEncoding(label) ?? 'utf-8');
}

/** The label after the first `charset=` in a Content-Type header, or in the opening of an HTML document. */
export function charsetIn(text: string): string | undefined {
  return /charset=["']?([\w-]+)/i.exec(text)?.[1];
}

import { createRequire } from 'node:module';

interface WhatwgEncoding {
  decode(bytes: Uint8Array, fallback: string): string;
  labelToName(label: string): string | null;
  getBOMEncoding(bytes: Uint8Array): string | null;
}

// It is loaded at first use, since most commands decode nothing.
const require = createRequire(import.meta.url);
const whatwg = (): WhatwgEncoding => require('whatwg-encoding');

/** The WHATWG "decode": a byte order mark wins over the label, and without a known label the text is UTF-8. */
export function decodeText(bytes: Uint8Array, label = ''): string {
  return whatwg().decode(bytes, whatwg().labelToName(label) ?? 'UTF-8');
}

/** A decoder for a stream that is too long for `decodeText`. It takes the stream's first bytes. */
export function streamDecoder(start: Uint8Array): TextDecoder {
  return new TextDecoder(whatwg().getBOMEncoding(start) ?? 'UTF-8');
}

/** Leaves single spaces alone, which in prose is several times as fast as replacing each. */
export function collapseSpace(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ');
}

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** The words and numbers of a text, or of JSON or code that holds it, in lower case. Each Chinese character is one. */
export function tokensOf(text: string): string[] {
  const plain = text.replace(/\\(?:u([\da-f]{4})|[nrt])/gi, (_, code) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
  );
  return plain.toLowerCase().match(/\p{sc=Han}|\d+|[^\P{L}\p{sc=Han}]+/gu) ?? [];
}

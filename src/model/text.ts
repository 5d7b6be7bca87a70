/** The encoding that a byte order mark names, else the one given. */
export function encodingOf(bytes: Uint8Array, otherwise = 'utf-8'): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return bytes[0] === 0xef && bytes[1] === 0xbb ? 'utf-8' : otherwise;
}

/** Drops a byte order mark. A declared encoding that is unknown, or that bytes without a mark cannot have, is taken as UTF-8. */
export function decodeText(bytes: Uint8Array, declared?: string): string {
  try {
    return new TextDecoder(encodingOf(bytes, /^utf/i.test(declared ?? '') ? undefined : declared)).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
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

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

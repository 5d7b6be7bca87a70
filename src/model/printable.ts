// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to find
const CONTROL = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Drops what could control a terminal or reorder a line: control characters but tab and newline, and bidi overrides. */
export function printable(text: string): string {
  return text.replace(CONTROL, '');
}

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, ' ')).trim();
}

/** JSON escapes the C0 controls, but leaves DEL and the C1 controls as they are. */
export function jsonLine(value: unknown): string {
  return printable(JSON.stringify(value));
}

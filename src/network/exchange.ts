import type { Readable } from 'node:stream';

/** Chromium's own limit. */
export const MAX_HEADER_BYTES: number = 256 * 1024;

/** One request, in any version of HTTP. */
export interface Outgoing {
  readonly url: URL;
  readonly path: string;
  readonly method: 'GET' | 'HEAD' | 'POST';
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | undefined;
  readonly signal: AbortSignal;
}

export interface Incoming {
  readonly status: number;
  /** By their names in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Readable;
}

/** Puts a space for each character that Node refuses in a header's value. */
export function legalValue(value: string): string {
  return value.replace(/[^\t -~\x80-\xff]/g, ' ');
}

/** Node gives one character for each byte of a header, where undici and Chromium read UTF-8. */
export function headersFrom(namesAndValues: readonly string[]): Incoming['headers'] {
  const headers = new Map<string, string[]>();
  for (let index = 0; index < namesAndValues.length; index += 2) {
    const [name = '', value = ''] = namesAndValues.slice(index, index + 2);
    const values = headers.get(name.toLowerCase()) ?? [];
    values.push(Buffer.from(value, 'latin1').toString());
    if (!name.startsWith(':')) headers.set(name.toLowerCase(), values);
  }
  return Object.fromEntries(headers);
}

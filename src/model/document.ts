import type { Secrets } from './secrets.js';
import { percentDecoded } from './url.js';

/** The kinds of file whose text is read. */
export type DocumentFormat = 'pdf' | 'word' | 'json' | 'json-lines' | 'csv' | 'tsv' | 'xml' | 'markdown' | 'text';

/** A file as the server sent it. */
export interface Download {
  readonly bytes: Uint8Array;
  readonly name: string;
  readonly charset?: string | undefined;
  /** To be taken out of its text, which exists only once the bytes are read. */
  readonly secrets?: Secrets | undefined;
}

/** What a snapshot that was made from a file says of that file. */
export interface SourceFile {
  readonly format: DocumentFormat;
  readonly mediaType: string;
  /** Of its bytes. */
  readonly hash: string;
}

/** Each format's media types, and the endings of its files' names. */
const FORMATS: readonly [DocumentFormat, RegExp, RegExp][] = [
  ['pdf', /^application\/(x-)?pdf$/, /\.pdf$/i],
  ['word', /^application\/(msword|.*wordprocessingml.*|vnd\.ms-word.*)$/, /\.doc[xm]?$/i],
  ['json-lines', /^application\/(x-)?(ndjson|jsonl|jsonlines)$/, /\.(ndjson|jsonl)$/i],
  ['json', /^(application|text)\/(.*\+)?json$/, /\.(geo)?json$/i],
  ['csv', /^(application|text)\/(x-)?(csv|comma-separated-values)$/, /\.csv$/i],
  ['tsv', /^text\/tab-separated-values$/, /\.tsv$/i],
  ['xml', /^(application|text)\/(?!xhtml)(.*\+)?xml$/, /\.(xml|rss|atom)$/i],
  ['markdown', /^text\/(x-)?markdown$/, /\.(md|markdown)$/i],
  ['text', /^text\/plain$/, /\.txt$/i],
];
/** Servers send these for files of any kind. Windows registers the last for CSV. */
const VAGUE = /^(|text\/plain|\w+\/(octet-stream|(x-|force-)?download|zip|vnd\.ms-excel))$/;

/** By the media type or, where that is vague, by the name. */
export function formatOf(mediaType: string, name: string): DocumentFormat | undefined {
  const byName = VAGUE.test(mediaType) ? FORMATS.find(([, , ending]) => ending.test(name)) : undefined;
  return (byName ?? FORMATS.find(([, type]) => type.test(mediaType)))?.[0];
}

/** A PDF, and the ZIP archive that a Word file is, begin with these. */
export const [PDF_SIGNATURE, ZIP_SIGNATURE] = ['%PDF-', 'PK'];

/** Whether a file's bytes are worth keeping until they have been looked at. `opening` is as much of it as has come. */
export function mayBeDocument(mediaType: string, name: string, opening: string): boolean {
  const mayBeginWith = (signature: string): boolean => signature.startsWith(opening.slice(0, signature.length));
  return (
    formatOf(mediaType, name) !== undefined ||
    (VAGUE.test(mediaType) && [PDF_SIGNATURE, ZIP_SIGNATURE].some(mayBeginWith))
  );
}

/** From `Content-Disposition`, or else from the URL. */
export function downloadName(url: string, disposition = ''): string {
  const [, encoded] = /filename\*=[\w-]+'[\w-]*'([^;\s]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename=(?:"([^"]+)"|([^;\s]+))/i.exec(disposition) ?? [];
  const { pathname, hostname } = new URL(url);
  return percentDecoded(encoded ?? quoted ?? bare ?? pathname.split('/').findLast(Boolean) ?? hostname);
}

/** Whether a format holds data, in which a count or a time is a value like any other. */
export function isData(format: DocumentFormat): boolean {
  return format === 'json' || format === 'json-lines' || format === 'csv' || format === 'tsv';
}

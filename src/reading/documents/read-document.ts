import { isUtf8 } from 'node:buffer';
import type { ReadPage } from '../../content/extraction.js';
import { findAll, headingLevel, visibleText } from '../../content/tree.js';
import { decodeText } from '../../model/decode.js';
import { type DocumentFormat, type Download, formatOf, PDF_SIGNATURE, ZIP_SIGNATURE } from '../../model/document.js';
import { oneLine } from '../../model/printable.js';
import type { PageRules } from '../../model/rules.js';
import { mapTexts, redactor, SNAPSHOT_WORDS } from '../../model/secrets.js';
import { CAPTURE_VERSION } from '../../model/snapshot.js';
import { readPage } from '../extract-tasks.js';
import { type DocumentBody, element, Unreadable } from './elements.js';
import { readJson } from './json.js';
import { readText } from './text.js';

export interface FileToRead extends Download {
  readonly url: string;
  readonly status: number;
  readonly mediaType: string;
  readonly hash: string;
  readonly rules: PageRules;
}

/** A file that is no document at all has no reason. */
export type ReadFile = ReadPage | { readonly whyUnread: string | undefined };

/** A format shows within so many bytes. */
const OPENING = 1024;

/** Gives a document the snapshot that a page with its text would have, so that every later stage takes it for one. */
export async function readDocument(file: FileToRead): Promise<ReadFile> {
  const { url, status, mediaType, hash, name, rules, secrets } = file;
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  const format = formatIn(bytes, formatOf(mediaType, name));
  if (!format) return { whyUnread: undefined };
  try {
    const { title, children } = await bodyOf(format, bytes, file.charset);
    const body = element('body', children);
    const [heading = ''] = findAll(body, (one) => headingLevel(one) !== undefined);
    const named = oneLine(title ?? '') || oneLine(visibleText(heading)) || oneLine(name);
    const rest = { capture: CAPTURE_VERSION, directives: [], links: [], failedInputs: [] };
    const texts = { title: named, body };
    const shown = secrets ? mapTexts(texts, redactor(secrets), SNAPSHOT_WORDS) : texts;
    return readPage({ ...rest, ...shown, url, status, file: { format, mediaType, hash } }, rules);
  } catch (error) {
    if (error instanceof Unreadable) return { whyUnread: error.message };
    throw error;
  }
}

/** A PDF or Word file is known by its bytes, whatever the server calls it. */
function formatIn(bytes: Buffer, declared: DocumentFormat | undefined): DocumentFormat | undefined {
  const opening = bytes.toString('latin1', 0, OPENING);
  if (opening.startsWith(PDF_SIGNATURE)) return 'pdf';
  if (opening.startsWith(ZIP_SIGNATURE) && bytes.includes('word/document.xml')) return 'word';
  return declared === 'pdf' && !opening.includes(PDF_SIGNATURE) ? undefined : declared;
}

/** Each library is loaded by the first file that needs it. A data file that is not well formed is still text. */
async function bodyOf(format: DocumentFormat, bytes: Buffer, charset: string | undefined): Promise<DocumentBody> {
  if (format === 'pdf') return (await import('./pdf/pdf.js')).readPdf(bytes);
  if (format === 'word') return (await import('./word.js')).readWord(bytes);
  const declared = /^<\?xml[^>]*encoding=["']([\w-]+)/.exec(bytes.toString('latin1', 0, OPENING))?.[1];
  const text = decodeText(bytes, charset ?? declared ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252'));
  if (text.slice(0, OPENING).includes('\0')) throw new Unreadable('it holds bytes that are no text');
  let body: DocumentBody | undefined;
  if (format === 'xml') body = (await import('./xml.js')).readXml(text);
  else if (format === 'csv' || format === 'tsv')
    body = (await import('./csv.js')).readCsv(text, format === 'tsv' ? '\t' : undefined);
  else if (format !== 'markdown' && (format !== 'text' || /^\s*[[{]/.test(text)))
    body = readJson(text, format === 'json-lines');
  return body ?? readText(text, format === 'markdown');
}

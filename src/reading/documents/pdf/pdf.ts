import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { LIMITS } from '../../../model/limits.js';
import { Allowance, DAMAGED, type DocumentBody, ENCRYPTED, NO_TEXT, tooLarge, Unreadable } from '../elements.js';
import { checkPdfSize } from '../unpacked-size.js';
import { columnsOf } from './columns.js';
import { type Sheet, sheetOf } from './fragments.js';
import { pdfjs } from './library.js';
import { linesOf } from './lines.js';
import { withoutRunningLines } from './running-lines.js';
import { elementsOf } from './structure.js';

const LIBRARY = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));
const OPTIONS = {
  isEvalSupported: false,
  useSystemFonts: false,
  verbosity: pdfjs.VerbosityLevel.ERRORS,
  // Chinese, Japanese and Korean fonts often name one of Adobe's encodings in place of holding their own.
  cMapUrl: `${LIBRARY}/cmaps/`,
  standardFontDataUrl: `${LIBRARY}/standard_fonts/`,
};
/** What programs write when the author gave no title. */
const NO_TITLE = /^\(?(untitled|anonymous|about:blank)\b|\.[a-z]{3,4}$/i;

/** A PDF only says where glyphs stand. Lines, columns, paragraphs and headings are worked out from that, in this order. */
export async function readPdf(bytes: Buffer): Promise<DocumentBody> {
  checkPdfSize(bytes);
  const { title, sheets } = await load(bytes);
  const flows = withoutRunningLines(sheets).flatMap(({ fragments, turned }) => [fragments, ...turned]);
  const children = elementsOf(flows.flatMap((fragments) => columnsOf(fragments)).flatMap(linesOf));
  if (children.length === 0) throw new Unreadable(NO_TEXT);
  new Allowance().spend(0, children.length);
  return { title: typeof title === 'string' && !NO_TITLE.test(title.trim()) ? title : undefined, children };
}

async function load(bytes: Buffer): Promise<{ title: unknown; sheets: Sheet[] }> {
  const task = pdfjs.getDocument({ ...OPTIONS, data: new Uint8Array(bytes) });
  try {
    const pdf = await task.promise;
    if (pdf.numPages > LIMITS.documentPages) throw tooLarge(`${LIMITS.documentPages.toLocaleString('en')} pages`);
    const [sheets, allowance] = [[] as Sheet[], new Allowance()];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const sheet = sheetOf(await page.getTextContent(), page.getViewport({ scale: 1 }));
      for (const { text } of [sheet.fragments, ...sheet.turned].flat()) allowance.spend(text.length, 0);
      sheets.push(sheet);
      page.cleanup();
    }
    return { title: ((await pdf.getMetadata()).info as { Title?: unknown }).Title, sheets };
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    throw new Unreadable((error as Error).name === 'PasswordException' ? ENCRYPTED : DAMAGED);
  } finally {
    await task.destroy();
  }
}

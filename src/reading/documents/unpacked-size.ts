import { constants, inflateRawSync, inflateSync } from 'node:zlib';
import { LIMITS, mebibytes } from '../../model/limits.js';
import { DAMAGED, tooLarge, Unreadable } from './elements.js';

// Neither parser limits what it unpacks, and the sizes that a file states may be false. So it is unpacked once beforehand.

const END_OF_DIRECTORY = Buffer.from('PK\x05\x06', 'latin1');
const DIRECTORY_ENTRY = 0x02014b50;
const DEFLATED = 8;

/** Unpacks pieces until they pass the limit together. A piece that is not deflated gives nothing. */
function inflater(): (inflate: typeof inflateSync, piece: Buffer) => Buffer | undefined {
  let left: number = LIMITS.unpackedDocumentBytes;
  return (inflate, piece) => {
    try {
      const unpacked = inflate(piece, { maxOutputLength: Math.max(left, 1), finishFlush: constants.Z_SYNC_FLUSH });
      left -= unpacked.length;
      return unpacked;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') return undefined;
      throw tooLarge(`${mebibytes(LIMITS.unpackedDocumentBytes)} unpacked`);
    }
  };
}

/** The offsets are those of the ZIP format's directory and local headers. */
export function checkZipSize(zip: Buffer): void {
  const end = zip.lastIndexOf(END_OF_DIRECTORY);
  if (end < 0) throw new Unreadable(DAMAGED);
  const unpack = inflater();
  let at = zip.readUInt32LE(end + 16);
  if (zip.readUInt32LE(at) !== DIRECTORY_ENTRY) throw new Unreadable(DAMAGED);
  while (zip.readUInt32LE(at) === DIRECTORY_ENTRY) {
    const header = zip.readUInt32LE(at + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    if (zip.readUInt16LE(at + 10) === DEFLATED) unpack(inflateRawSync, zip.subarray(start));
    at += 46 + zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
}

/** Images are left out, since reading the text never unpacks them. */
export function checkPdfSize(pdf: Buffer): void {
  const [text, unpack] = [pdf.toString('latin1'), inflater()];
  let previous = 0;
  for (const { 0: keyword, index } of text.matchAll(/(?<!end)stream[ \t]*(\r\n|\n|\r)/g)) {
    const before = text.slice(previous, index);
    previous = index + keyword.length;
    if (/\/Subtype\s*\/Image/.test(before.slice(Math.max(before.lastIndexOf('obj'), 0)))) continue;
    // A stream may be deflated several times over.
    for (let piece: Buffer | undefined = pdf.subarray(previous); piece?.length; ) piece = unpack(inflateSync, piece);
  }
}

import { crc32, deflateRawSync, deflateSync } from 'node:zlib';

const FONTS = `/Font << /Plain << /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>
  /Bold << /Subtype /Type1 /BaseFont /Helvetica-Bold >> /Mono << /Subtype /Type1 /BaseFont /Courier >>
  /Song << /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Subtype /CIDFontType0
    /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >>
    /FontDescriptor << /FontName /STSong-Light /Flags 6 >> >>] >> >>`;

/** Draws a line of text. `y` counts from the top of an A4 page. */
export function at(x, y, text, size = 10, font = 'Plain') {
  const isChinese = /\p{sc=Han}/u.test(text);
  const bytes = isChinese ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, 'latin1');
  return `BT /${isChinese ? 'Song' : font} ${size} Tf ${x} ${842 - y} Td <${bytes.toString('hex')}> Tj ET`;
}

export const column = (x, y, lines) => lines.map((line, index) => at(x, y + 12 * index, line));

/** Each page is a list of drawing commands. */
export function pdf(pages, { info = '', trailer = '' } = {}) {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(' ')}] >>`,
    `<< ${info} >>`,
    `<< ${FONTS} >>`,
    ...pages.flatMap((commands, index) => {
      const stream = deflateSync(commands.join('\n')).toString('latin1');
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources 4 0 R /Contents ${6 + 2 * index} 0 R >>`,
        `<< /Length ${stream.length} /Filter /FlateDecode >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let [file, offsets] = ['%PDF-1.4\n', '0000000000 65535 f \n'];
  for (const [index, object] of objects.entries()) {
    offsets += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  const end = `trailer\n<< /Size ${size} /Root 1 0 R /Info 3 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(`${file}xref\n0 ${size}\n${offsets}${end}`, 'latin1');
}

/** Whole numbers of two bytes each, the lowest first. */
const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer);
const long = (value) => [value & 0xffff, value >>> 16];

function zip(files) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [name, text] of Object.entries(files)) {
    const [path, data] = [Buffer.from(name), Buffer.from(text)];
    const packed = deflateRawSync(data);
    const shared = shorts(20, 0, 8, 0, 33, ...[crc32(data), packed.length, data.length].flatMap(long), path.length, 0);
    directory.push(shorts(0x4b50, 0x0201, 20), shared, shorts(0, 0, 0, 0, 0, ...long(offset)), path);
    entries.push(Buffer.concat([shorts(0x4b50, 0x0403), shared, path, packed]));
    offset += entries.at(-1).length;
  }
  const listed = Buffer.concat(directory);
  const end = shorts(0x4b50, 0x0605, 0, 0, entries.length, entries.length, ...long(listed.length), ...long(offset), 0);
  return Buffer.concat([...entries, listed, end]);
}

export const paragraph = (text, style = '') =>
  `<w:p>${style && `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>`}<w:r><w:t>${text}</w:t></w:r></w:p>`;

export const docx = (body) =>
  zip({
    'word/document.xml': `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });

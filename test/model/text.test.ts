import { expect, test } from 'vitest';
import { decodeText } from '../../src/model/text.js';

const TEXT = 'Crème €4';
const wide = () => Buffer.from(`\uFEFF${TEXT}`, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT), undefined],
  ['UTF-8 whose byte order mark overrules its label', Buffer.from(`\uFEFF${TEXT}`), 'latin1'],
  ['UTF-16LE', wide(), undefined],
  ['UTF-16BE', wide().swap16(), 'utf-8'],
  ['labelled as Latin-1, which means Windows-1252', Buffer.from('Cr\xe8me \x804', 'latin1'), 'ISO-8859-1'],
  ['with an unknown label', Buffer.from(TEXT), 'klingon'],
])('text is decoded: %s', (_, bytes, label) => {
  expect(decodeText(new Uint8Array(bytes), label)).toBe(TEXT);
});

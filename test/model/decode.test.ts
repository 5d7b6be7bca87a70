import { expect, test } from 'vitest';
import { decodeText } from '../../src/model/decode.js';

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

test.each([
  ['ISO-2022-JP', '1b2442243324731b2842', 'こん'],
  ['x-mac-cyrillic', '84e0', 'Да'],
  ['ISO-8859-8-I', 'ebef', 'כן'],
  ['gb2312', 'd6d0', '中'],
])('text in the legacy encoding %s is decoded', (label, hex, text) => {
  expect(decodeText(Buffer.from(hex, 'hex'), label)).toBe(text);
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readConfigFile } from '../../src/cli/config-file.js';
import { findSeeds, readSeedsFile } from '../../src/cli/seeds-file.js';
import { settingsFrom } from '../../src/cli/settings.js';
import { readHeader, readProxy } from '../../src/model/access.js';
import { readSessionFile } from '../../src/settings/session-file.js';
import { tempFolder } from '../support/folder.js';

function file(name, content) {
  const path = join(tempFolder(), name);
  writeFileSync(path, content);
  return path;
}

const [A, B] = ['https://a.test/x?ids=1,2;3', 'b.test/文'];
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.each([
  ['list.txt', `\uFEFF# mine\r\n\r\n  ${A}  # first\r\n${B}`],
  ['list.txt', utf16(`${A}\r\n${B}\r\n`).swap16()],
  ['list.csv', `URL\r${A}\r${B}\r`],
  ['sheet.csv', `Sites to watch;;\n;;\nName;Link;Note\n"Shop; big";"${A}";"two\nlines"\nWiki;${B};\n;;\n`],
  ['sheet.csv', `sep=,\nid,contact,url\n1,ann@a.test,"${A}"\n2,bob@b.test,${B}\n`],
  ['sheet.csv', `1,Shop,"${A}"\n2,Wiki,${B}\n`],
  ['sheet.txt', utf16(`Report\t\r\nTitle\tAddress\r\nShop\t${A}\r\nWiki\t${B}\r\n`)],
  ['sheet.csv', `Name,URL,Note\n#1 shop,"${A}","one\n# of seats"\nWiki,${B},\n`],
  ['sheet.csv', `Domain,Pricing\nc.test,"${A}"\nd.test,${B}\n`],
  ['sheet.csv', `"${A}",Home\n${B}\n`],
  ['list.txt', `${A}\tthe shop\n${B}\n`],
  ['sheet.csv', `referrer,url\nhttps://c.test/,"${A}"\nhttps://d.test/,${B}\n`],
])('seeds are read from %s, form %#', (name, content) => {
  expect(readSeedsFile(file(name, content))).toEqual([A, B]);
});

test.each([
  ['a.test\n\nnot a url', 'line 3: "not a url"'],
  ['name,url\nShop,a.test\nWiki,ask Bob', 'line 3: "ask Bob" stands in the column of URLs'],
  ['from,to\nhttps://a.test,https://b.test', 'line 2: columns 1 and 2 both hold URLs'],
  ['name,url\nShop,a.test\n"Wiki,b.test', 'line 3: a quote is not closed'],
  [Buffer.from('a.test/caf\xe9', 'latin1'), 'line 1: it is not in UTF-8'],
  [Buffer.from('PK\x03\x04\0\0'), 'it is not plain text'],
  ['https://a.test/ the home page', 'line 1: text follows the URL'],
  ['Name,Where\nA,htps//a.test/\nB,https://b.test/', 'line 2'],
  ['# nothing\n', 'holds no URLs'],
  ['name,url\r\n', 'holds no URLs'],
  ['Sites to watch;;\nName;Where;No.\n;;\n', 'holds no URLs'],
  ['Competitor\n', 'holds no URLs'],
  ['name,url\nShop,\n', 'holds no URLs'],
])('a bad list is refused with the cause, form %#', (content, message) => {
  expect(() => readSeedsFile(file('seeds.csv', content))).toThrow(message);
});

test('the URLs of a sheet are found in any column, under any title', () => {
  const urls = fc.array(fc.webUrl({ withQueryParameters: true }), { minLength: 1, maxLength: 5 });
  const word = fc.stringMatching(/^[A-Z][a-z ,;"]{0,8}$/).filter((text) => !/^(Ur[il]|Loc)/.test(text));
  fc.assert(
    fc.property(
      urls,
      fc.constantFrom(',', ';', '\t'),
      fc.nat(2),
      word,
      fc.boolean(),
      (seeds, by, column, text, hasTitle) => {
        const quoted = (cell) => (cell.includes(by) || cell.includes('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
        const row = (cell) => [text, text].toSpliced(column, 0, cell).map(quoted).join(by);
        const sheet = [...(hasTitle ? ['My sites', ''] : []), row('URL'), ...seeds.map(row)].join('\r\n');
        expect(findSeeds(sheet, true).map(({ seed }) => seed)).toEqual(seeds);
      },
    ),
  );
});

test('a plain list is never taken for a table, whatever its URLs hold', () => {
  const hasEmptyCell = (url) => /,(,|$)|;(;|$)/.test(url);
  const url = fc.webUrl({ withQueryParameters: true, withFragments: true }).filter((one) => !hasEmptyCell(one));
  fc.assert(
    fc.property(fc.array(url, { minLength: 1 }), (urls) => {
      expect(findSeeds(urls.join('\n'), false).map(({ seed }) => seed)).toEqual(urls);
    }),
  );
});

test('any text gives seeds or an error with a line', () => {
  const piece = fc.constantFrom('a.test', 'url', '"', ',', ';', '\t', '\n', ' ', '#', 'x', 'http://');
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 30 }), (text) => {
      const outcome = () => {
        try {
          return findSeeds(text, true).every(({ line }) => line >= 1 && line <= text.split('\n').length);
        } catch ({ message }) {
          return /^line \d+: /.test(message);
        }
      };
      expect(outcome()).toBe(true);
    }),
  );
});

test.each([
  ['\uFEFFmax-pages: 5\r\nseeds: [a.test]\r\n'],
  [utf16('{\r\n\t"maxPages": 5,\r\n\t"seeds": "a.test"\r\n}')],
  ['// mine\n{ "maxPages": "5", "seeds": ["a.test"], }'],
  ['---\n# mine\nmax_pages: 5\nseeds:\n  - a.test\n'],
])('settings are read from YAML or JSON, form %#', (content) => {
  expect(readConfigFile(file('config', content))).toEqual({ settings: { maxPages: 5 }, seeds: ['a.test'] });
});

test.each([
  ['delay: 1s\nmax-pagse: 5', 'line 2: "max-pagse" is not a setting; did you mean "maxPages"?'],
  ['\n\ndelay: 5', 'line 3: "delay" must be a duration with a unit'],
  ['rules:\n  - match: /a\n  - match: /b\n    ignroe: .ad', 'line 3: "rules", rule 2: "ignroe" is not a setting'],
  ['delay: 1s\nauth:\u00A0ann:s3cret\n', 'line 2 has a no-break space (U+00A0)'],
  ['topic: "a\u00A0b"\ndelay\u202F: 1s\n', 'line 2 has a no-break space (U+202F)'],
  ['delay:\u00A01s\nmax-pages:\u00A05\n', 'line 1 has a no-break space'],
  ['rules:\n\u00A0\u00A0- match: /a\n', 'line 2 has a no-break space'],
  ['delay: 1s\nignore:\n  -\u00A0.ad\n', 'line 3 has a no-break space'],
  ['delay: 1s\n\u200Bmax-pages: 5\n', 'line 2 has an invisible character (U+200B)'],
  ['delay：1s\nmax-pages: 5\n', 'line 1 has a full-width colon'],
  ['max-pages: 5\ndelay:1s\n', 'line 2 needs a space after the colon'],
  ['topic: a\u00A0b\nmax-pagse: 5', 'line 2: "max-pagse" is not a setting'],
  ['auth: s3cret\n', 'line 1: "auth" must be "user:password".'],
  ['delay: 1s\nauth: [s3cret\n', 'is not valid YAML or JSON'],
])('bad settings are refused with the line, form %#', (content, message) => {
  const read = () => readConfigFile(file('config', content));
  expect(read).toThrow(message);
  expect(read).not.toThrow('s3cret');
});

test('a file that is no storage state is refused without being quoted', () => {
  expect(() => readSessionFile(file('state.json', '{"cookies": s3cret'))).toThrow(/is not valid JSON\.$/);
  expect(() => readSessionFile(file('state.json', '{"cookies":[{"name":"a"}]}'))).toThrow('"cookies.0.value"');
});

test('no header can hold a second one, and no text breaks the reading of a proxy', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('a', ':', ' ', '\r', '\n', '/', '@', 'é') }), (text) => {
      expect(readHeader(`X-Key: ${text}`)?.join('') ?? '').toMatch(/^[ -~]*$/);
      expect(readProxy(text)?.protocol ?? 'http:').toBe('http:');
    }),
  );
});

test.each(['/', '?', '#'])(
  'a proxy whose password holds a bare %s is refused, and not read as another host',
  (sign) => {
    expect(readProxy(`http://ann:12${sign}34@proxy.test:8080`)).toBeUndefined();
    expect(readProxy(`ann:${sign}34@proxy.test:8080`)).toBeUndefined();
    expect(readProxy(`http://ann:12${encodeURIComponent(sign)}34@proxy.test:8080/`)?.host).toBe('proxy.test:8080');
  },
);

test('queries come from a file, in a config too, and the name of a folder is a query', async () => {
  const config = file('config.json', JSON.stringify({ queries: file('queries.txt', 'tea\r\nkettle\r\n') }));
  expect((await settingsFrom({}, config)).settings.queries).toEqual(['tea', 'kettle']);
  expect((await settingsFrom({ queries: ['docs'] })).settings.queries).toEqual(['docs']);
});

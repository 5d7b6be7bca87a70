import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileNameOf } from '../../src/deliver/export/file-names.js';

test.each([
  ['https://a.test/', 'a.test/index.md'],
  ['https://a.test/docs/', 'a.test/docs/index.md'],
  ['https://a.test/docs/set-up.html', 'a.test/docs/set-up.html.md'],
  ['http://127.0.0.1:8080/a', '127.0.0.1+http8080/a.md'],
  ['https://a.test/#/guide/Start', 'a.test/guide/start~.md'],
  ['https://a.test/%E4%B8%AD%E6%96%87?page=2', 'a.test/中文-page-2~.md'],
  ['https://a.test/..%2F..%2Fetc/CON', 'a.test/etc/_con~.md'],
])('%s is kept as %s', (url, path) => {
  expect(
    fileNameOf(url)
      .join('/')
      .replace(/~\w{12}/, '~'),
  ).toBe(path);
});

test('names are safe, and no two URLs share one, even where case does not count', () => {
  const piece = fc.constantFrom(
    '/',
    '/',
    'a',
    'A',
    'index',
    '.md',
    '.',
    '%2F',
    '%2e',
    '?',
    '#/',
    '-',
    '_',
    'nul',
    '%00',
    '\\',
    ':',
    'é',
    'x'.repeat(300),
  );
  const url = fc.array(piece, { maxLength: 6 }).map((pieces) => new URL(`https://a.test/${pieces.join('')}`).href);
  const urls = new Set(fc.sample(url, 20_000));
  const paths = [...urls].map((one) => fileNameOf(one));
  const unsafe = (name) =>
    /^[.-]|\.$|[^\p{L}\p{N}_.~+-]|^nul(\.|$)/u.test(name) || name === '' || Buffer.byteLength(name) > 200;
  expect(
    paths.filter((names) => names.some(unsafe) || names.slice(0, -1).some((name) => name.endsWith('.md'))),
  ).toEqual([]);
  expect(new Set(paths.map((names) => names.join('/').toLowerCase())).size).toBe(urls.size);
});

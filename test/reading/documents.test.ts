import { expect, test } from 'vitest';
import { diffContents } from '../../src/content/compare/diff.js';
import { markdownOf } from '../../src/model/block.js';
import { downloadName, formatOf } from '../../src/model/document.js';
import { LIMITS } from '../../src/model/limits.js';
import { NO_RULES } from '../../src/model/rules.js';
import { readDocument } from '../../src/reading/documents/read-document.js';
import { at, column, docx, paragraph, pdf } from '../support/documents.js';

async function read(name, body, rules = {}) {
  const file = { url: `https://a.test/${name}`, status: 200, mediaType: '', hash: '', name };
  const result = await readDocument({ ...file, bytes: Buffer.from(body), rules: { ...NO_RULES, ...rules } });
  return 'extraction' in result ? result.extraction.content : { title: '', blocks: [], ...result };
}
const markdown = async (name, body, rules = {}) => markdownOf((await read(name, body, rules)).blocks);
const paragraphs = async (...pages) => (await markdown('a.pdf', pdf(pages))).split('\n\n');
async function edits(name, before, after) {
  const { hunks } = diffContents(await read(name, before), await read(name, after));
  return hunks.flatMap(({ spans }) => spans.filter(({ kind }) => kind !== 'kept').map(({ text }) => text));
}

const LEFT = [
  'The tenant pays the rent on the first day',
  'of each month, and keeps the rooms in',
  'good order for as long as the lease runs',
];
const RIGHT = ['and for a week after it has ended. The', 'landlord mends the roof and the pipes at', 'his own cost.'];
const [left, right] = [column(60, 130, LEFT), column(310, 130, RIGHT)];

test.each([
  ['one after the other', [...left, ...right]],
  ['the right one first', [...right, ...left]],
  ['line by line across the page', left.flatMap((line, index) => [line, right[index]])],
])('two columns are read in order when they are drawn %s', async (_, drawn) => {
  const title = at(60, 100, 'The lease of the rooms above the old bakery', 18);
  expect(await paragraphs([title, ...drawn])).toEqual([
    '# The lease of the rooms above the old bakery',
    [...LEFT, ...RIGHT].join(' '),
  ]);
});

test('a price list is read by rows, and an empty cell keeps its place', async () => {
  const rows = [
    ['Product', 'Description', 'Price'],
    ['Walnut writing desk', 'Oiled by hand', '$420'],
    ['Oak dining chair', '', '$95'],
  ];
  const drawn = rows.flatMap((cells, row) => cells.map((cell, index) => at(60 + 170 * index, 200 + 16 * row, cell)));
  const [lines] = (await paragraphs(drawn)).map((table) => table.replaceAll('\\', '').split('\n'));
  expect(lines.toSpliced(1, 1)).toEqual(rows.map((cells) => `| ${cells.join(' | ')} |`));
});

test('running headers and page numbers go, and what only looks like them stays', async () => {
  const pages = [1, 2, 3].map((number) => [
    at(60, 40, 'Acme terms of sale', 8),
    at(60, 80, `Section ${number}`, 16),
    at(60, 110, `Clause ${number} binds both sides.`),
    at(60, 730, 'Prices include tax.'),
    at(280, 810, `Page ${number + 6} of 9`, 8),
  ]);
  expect(await paragraphs(...pages)).toEqual(
    [1, 2, 3].flatMap((number) => [`# Section ${number}`, `Clause ${number} binds both sides.`, 'Prices include tax.']),
  );
  expect(await paragraphs([at(60, 200, 'One page.'), at(290, 800, '- 1 -')])).toEqual(['One page.']);
});

test('a figure at the foot of each page is no page number', async () => {
  const pages = ['120', '75', '310'].map((total) => [at(60, 200, 'The total is below.'), at(60, 780, total)]);
  expect((await paragraphs(...pages)).join(' ').match(/\d+/g)).toEqual(['120', '75', '310']);
});

test('a broken word is joined, even across pages, and a compound keeps its hyphen', async () => {
  const first = column(60, 700, [
    'A third-party claim ends the agree-',
    'ment, unless it is a known third-',
    'party claim under the older Anglo-',
    'Saxon law on the duty of compen-',
  ]);
  expect(await paragraphs([...first, at(290, 800, '1')], [at(60, 90, 'sation.'), at(290, 800, '2')])).toEqual([
    'A third-party claim ends the agreement, unless it is a known third-party claim under the older Anglo-Saxon law on the duty of compensation.',
  ]);
});

test('a footnote does not cut a sentence in two', async () => {
  const first = [...column(60, 600, LEFT), at(60, 660, '1 See the annex.', 7)];
  expect(await paragraphs(first, column(60, 200, RIGHT))).toEqual([[...LEFT, ...RIGHT].join(' '), '1 See the annex.']);
});

test('Chinese lines are joined without spaces', async () => {
  const lines = ['本协议自双方签字之日起生效，有效期', '为三年，期满后自动续约。'];
  expect(await paragraphs([at(60, 100, '服务条款', 18), ...column(60, 130, lines)])).toEqual([
    '# 服务条款',
    lines.join(''),
  ]);
});

test('bold headings, lists and code are told from paragraphs', async () => {
  const page = [
    at(60, 200, 'Refunds', 10, 'Bold'),
    ...column(60, 220, ['You get your money back in each of these cases:', '\x95 late delivery', '\x95 damage']),
    at(60, 270, 'refund --all', 10, 'Mono'),
  ];
  expect(await paragraphs(page)).toEqual([
    '# Refunds',
    'You get your money back in each of these cases:',
    '- late delivery\n- damage',
    '```\nrefund --all\n```',
  ]);
});

test('a Word file keeps its headings and tables', async () => {
  const row = (...cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr>`;
  const body = `${paragraph('Fees', 'Heading1')}${paragraph('Due &lt;now&gt;.')}<w:tbl>${row('Plan', 'Fee')}${row('Pro', '9')}</w:tbl>`;
  const { title, blocks } = await read('download', docx(body));
  expect([title, ...blocks.map(({ kind, text }) => `${kind} ${text}`)]).toEqual([
    'Fees',
    'heading Fees',
    'paragraph Due <now>.',
    'row Plan\tFee',
    'row Pro\t9',
  ]);
});

const LOCK = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${'ab'.repeat(32)}> /U <${'cd'.repeat(32)}> >>`;
const tooMuch = () => ' '.repeat(LIMITS.unpackedDocumentBytes + 1);

test.each([
  ['scan.pdf', () => pdf([['0 0 99 99 re f']]), 'scanned'],
  ['locked.pdf', () => pdf([left], { trailer: LOCK }), 'encrypted'],
  ['cut.pdf', () => pdf([left]).subarray(0, 200), 'damaged'],
  ['long.pdf', () => pdf(Array(LIMITS.documentPages + 1).fill([])), '2,000 pages'],
  ['packed.pdf', () => pdf([[tooMuch()]]), '128 MiB unpacked'],
  ['packed.docx', () => docx(tooMuch()), '128 MiB unpacked'],
  ['cut.docx', () => docx(paragraph('x')).subarray(0, 90), 'damaged'],
  [
    'locked.docx',
    () => Buffer.concat([Buffer.from('d0cf11e0', 'hex'), Buffer.from('EncryptedPackage', 'utf16le')]),
    'encrypted',
  ],
  ['deep.json', () => `${'['.repeat(300)}${']'.repeat(300)}`, '200 levels'],
  ['deep.xml', () => '<a>'.repeat(300), '200 levels'],
  ['long.csv', () => 'a,b\n'.repeat(LIMITS.documentBlocks + 1), '50,000'],
  ['program.txt', () => '\x7fELF\0\0', 'no text'],
])('%s says why it is not read', async (name, body, reason) => {
  expect(await read(name, body())).toMatchObject({ whyUnread: expect.stringContaining(reason) });
});

test('JSON is compared by value and path', async () => {
  const json = (before, after) => edits('a.json', before, after);
  expect(await json('{"a":1.0,"b":["\\u00e9"]}', '{ "b": ["é"],\n "a": 1 }')).toEqual([]);
  expect(await json('{"id":9007199254740992}', '{"id":9007199254740993}')).toEqual([
    '9007199254740992',
    '9007199254740993',
  ]);
  expect(await json('{"seen":"120 views"}', '{"seen":"121 views"}')).toEqual(['120', '121']);
  for (const [before, after] of [
    ['{"a":1,"b":2}', '{"a":2,"b":1}'],
    ['[1,2]', '[2,1]'],
    ['[1]', '["1"]'],
    ['[1]', '[-1]'],
    ['[{}]', '[[]]'],
  ])
    expect(await json(before, after), after).not.toEqual([]);
  expect(await json('[{"id":7,"fee":9}]', '[{"id":3},{"id":7,"fee":9}]')).toEqual(['[id=3].id: 3']);
});

test('a selector picks values of JSON by their paths', async () => {
  const rules = { ignore: ['[data-path^="meta."]'] };
  expect(await markdown('a.json', '{"meta":{"took":3},"plan":{"fee":9}}', rules)).toBe('- plan.fee: 9');
});

test('CSV is compared by row, whatever its separator, quoting and encoding', async () => {
  const before = 'name,fee\r\n"Café, large","9,50"\r\nTea,4\r\n';
  expect(await edits('a.csv', before, Buffer.from('name;fee\nTea;4\nCafé, large;9,50', 'latin1'))).toEqual([]);
  expect(await edits('a.csv', before, before.replace('4', '5'))).toEqual(['4', '5']);
});

test('XML and plain text are compared by their text', async () => {
  const xml = '<r><rate to="USD" is="1.08"/><note><![CDATA[Set <daily>]]></note></r>';
  expect(
    await edits('a.xml', xml, '<r>\n<!-- x --><rate is="1.08" to="USD"></rate>\n<note>Set &lt;daily></note></r>'),
  ).toEqual([]);
  expect(await edits('a.xml', xml, xml.replace('1.08', '1.09'))).toEqual(['1.08', '1.09']);
  expect(await edits('a.txt', 'Open on\r\nMonday.', 'Open on\nFriday.')).toEqual(['Monday.', 'Friday.']);
  expect(await markdown('a.json', '{"cut": ')).toBe('{"cut":');
});

test('a vague media type gives way to the name of the file', () => {
  const name = downloadName('https://a.test/get?id=1', `attachment; filename*=UTF-8''pr%C3%A9.csv`);
  expect([name, formatOf('application/octet-stream', name), formatOf('image/svg+xml', 'a.xml')]).toEqual([
    'pré.csv',
    'csv',
    undefined,
  ]);
});

import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readListing } from '../../src/site/listing.js';
import { sitemap } from '../support/serve.js';

const [A, B] = ['https://site.test/a', 'https://site.test/b?x=1&y=2'];
const ESCAPED = B.replace('&', '&amp;');
const XML = sitemap(A, ESCAPED).body;
const read = (body) => readListing(Buffer.from(body));

test.each([
  ['XML', XML],
  ['gzipped', gzipSync(XML)],
  ['gzipped twice', gzipSync(gzipSync(XML))],
  ['with a byte order mark and blank lines', `\uFEFF\r\n\r\n${XML}`],
  ['in UTF-16', Buffer.from(`\uFEFF${XML}`, 'utf16le')],
  ['that only claims UTF-16', XML.replace('UTF-8', 'UTF-16')],
  ['with CDATA and spaces', sitemap(`\n  <![CDATA[${A}]]>\n`, `<![CDATA[ ${B} ]]>`).body],
  ['with a bare ampersand', sitemap(A, B).body],
  ['with a prefix', XML.replace(/<(\/?)(?=\w)/g, '<$1sm:')],
  [
    'with images',
    XML.replace('</url>', '<image:image><image:loc>https://site.test/i.png</image:loc></image:image></url>'),
  ],
  ['as plain text', `${A}\r\n\r\n  ${B}  `],
  [
    'as RSS',
    `<rss><channel><link>https://site.test/</link><item><guid>https://site.test/?p=1</guid><link>${A}</link></item><item><guid>${ESCAPED}</guid></item><item><guid isPermaLink="false">https://site.test/id</guid></item></channel></rss>`,
  ],
  ['as RSS 1.0', `<rdf:RDF><item><link>${A}</link></item><item><link>${ESCAPED}</link></item></rdf:RDF>`],
  [
    'as Atom',
    `<feed><link href="/"/><entry><link rel="edit" href="/edit"/><link href="${A}"/></entry><entry><link rel="alternate" href="${ESCAPED}"></link></entry></feed>`,
  ],
  [
    'as a JSON feed',
    JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', items: [{ url: A }, {}, { url: B }] }),
  ],
])('a listing %s gives its pages', async (_, body) => {
  expect(await read(body)).toMatchObject({ pages: [A, B], sitemaps: [], isCutOff: false });
});

test('the declared encoding is used', async () => {
  const body = Buffer.from(sitemap('https://site.test/café').body.replace('UTF-8', 'ISO-8859-1'), 'latin1');
  expect((await read(body)).pages).toEqual(['https://site.test/café']);
});

test('a file that is cut off anywhere gives whole URLs only', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(XML.length), fc.boolean(), async (length, isPacked) => {
      const { pages = [] } = await read((isPacked ? gzipSync(XML) : XML).slice(0, length));
      expect(pages).toEqual([A, B].slice(0, pages.length));
    }),
  );
  expect(await read(XML.slice(0, XML.indexOf('?x=')))).toMatchObject({ pages: [A], isCutOff: true });
});

test("an app's page is no listing", async () => {
  for (const body of [
    '<!doctype html><html><url><loc>https://a.test/</loc></url>',
    'Not found',
    '{}',
    '',
    '<constructor>',
  ])
    expect(await read(body)).toMatchObject({ kind: 'refusal', isListing: false });
});

test("the protocol's limits are allowed, and a file past them is refused by name", async () => {
  const urls = Array.from({ length: 50_001 }, (_, index) => `https://site.test/${index}`);
  const asXml = (list) => `<urlset>${list.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
  expect((await read(asXml(urls.slice(1)))).pages).toHaveLength(50_000);
  for (const body of [asXml(urls), urls.join('\n')]) expect((await read(body)).reason).toContain('50,000 URLs');
  expect((await read(gzipSync(gzipSync(Buffer.alloc(60 * 2 ** 20, ' '))))).reason).toContain('50 MiB');
  expect((await read(`<urlset>${'<a>'.repeat(100_000)}`)).reason).toContain('200 nested');
});

test('entities of its own are not expanded', async () => {
  const body = `<!DOCTYPE urlset [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><urlset><url><loc>${A}&b;</loc></url></urlset>`;
  expect((await read(body)).pages).toEqual([`${A}&b;`]);
});

const atom = (entry, more = '') => `<feed xmlns="http://www.w3.org/2005/Atom" ${more}><entry>${entry}</entry></feed>`;
const rss = (item) => `<rss><channel><item>${item}</item></channel></rss>`;

test.each([
  ['nested bases', atom('<link xml:base="../" href="a"/>', 'xml:base="https://site.test/blog/"')],
  ['a relative base', atom('<link href="a"/>', 'xml:base="/"')],
  ['a PDF first', atom(`<link type="application/pdf" href="/a.pdf"/><link type="text/html" href="${A}"/>`)],
  ['a translation first', atom(`<link hreflang="fr" href="/fr"/><link rel="alternate" href="${A}"/>`)],
  ['a relation as an IRI', atom(`<link rel="http://www.iana.org/assignments/relation/alternate" href="${A}"/>`)],
  ['a media link in Atom', atom(`<media:link href="/film"/><link rel="enclosure" href="/x"/><link href="${A}"/>`)],
  ['a media link in RSS', rss(`<media:link>https://site.test/film</media:link><link>${A}</link>`)],
  ['a media item', rss(`<link>${A}</link><media:item><link>https://site.test/film</link></media:item>`)],
  ['only an Atom link in RSS', rss(`<atom:link href="${A}"/>`)],
  ['a prefix on every element', `<a:feed><a:entry><a:link href="${A}"/></a:entry></a:feed>`],
])('an entry with %s gives its own page', async (_, body) => {
  expect((await readListing(Buffer.from(body), 'https://site.test/feeds/all.xml')).pages).toEqual([A]);
});

test.each([
  rss(`<link>${A}</link><dc:date>2026-02-01</dc:date>`),
  rss(`<link>${A}</link><atom:updated>2026-02-01</atom:updated><pubDate>1 Jan 2026</pubDate>`),
  atom(`<link href="${A}"/><published>2026-02-01</published><source><updated>2020-01-01</updated></source>`),
  `<rdf:RDF><item><link>${A}</link><dc:date>2026-02-01</dc:date></item></rdf:RDF>`,
])('the date of %s is read', async (body) => {
  expect([...(await read(body)).dates]).toEqual([[A, '2026-02-01']]);
});

// Turns a folder of HTML files, such as a manual from a Debian package, into NAME.jsonl.gz and NAME.seeds.txt.
// With --outside, each link that leaves the folder gives a page without links, as at the edge of a crawl.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { Parser } from 'htmlparser2';

const SITE = 'https://manual.example';
const { values, positionals } = parseArgs({ options: { outside: { type: 'boolean' } }, allowPositionals: true });
const [folder, start, name] = positionals;
if (!name) {
  console.error('Usage: node test/bench/manual-graph.js FOLDER START.html NAME [--outside]');
  process.exit(2);
}

function fileOf(url) {
  if (!url.startsWith(`${SITE}/`) || !url.endsWith('.html')) return undefined;
  const path = join(folder, url.slice(SITE.length));
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? path : undefined;
}

function targetOf(href, base) {
  if (!URL.canParse(href, base)) return undefined;
  const { origin, pathname, search, protocol } = new URL(href, base);
  const url = origin + (origin === SITE ? pathname.replace(/\/$/, '/index.html') : pathname + search);
  return url !== base && protocol.startsWith('http') && (values.outside || fileOf(url)) ? url : undefined;
}

function pageAt(url) {
  const file = fileOf(url);
  if (!file) return { url, links: [] };
  const hrefs = new Set();
  let title = '';
  let isInTitle = false;
  new Parser({
    onopentag(tag, { href }) {
      isInTitle = tag === 'title' && title === '';
      if (tag === 'a' && href) hrefs.add(href.split('#')[0]);
    },
    ontext(text) {
      if (isInTitle) title += text;
    },
    onclosetag() {
      isInTitle = false;
    },
  }).end(readFileSync(file, 'utf8'));
  const links = new Set([...hrefs].map((href) => targetOf(href, url)).filter(Boolean));
  return { url, links: [...links], title: title.replace(/\s+/g, ' ').trim() };
}

const urls = new Set([`${SITE}/${start}`]);
const pages = [];
// The set grows as it is read.
for (const url of urls) {
  pages.push(pageAt(url));
  for (const link of pages.at(-1).links) urls.add(link);
}
writeFileSync(`${name}.jsonl.gz`, gzipSync(pages.map((page) => `${JSON.stringify(page)}\n`).join('')));
writeFileSync(`${name}.seeds.txt`, `${SITE}/${start}\n`);
console.log(`${name}: ${pages.length} pages, ${pages.filter(({ links }) => links.length === 0).length} without links.`);

// The disk space that a one-word edit costs, from the growth of a storage over many edits of one page.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crawl, refresh } from '../../dist/index.js';
import { readVersion } from '../../dist/queries/queries.js';

const EDITS = Number(process.argv[2] ?? 40);
let seed = 1;
function random(below) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}
const newWord = () => Array.from({ length: 3 + random(8) }, () => 'etaoinshrdlucmfw'[random(16)]).join('');
const vocabulary = Array.from({ length: 3000 }, newWord);
const word = () => vocabulary[random(1 + random(3000))];
const paragraphs = Array.from({ length: 100 }, () => Array.from({ length: 60 }, word));
const menu = Array.from(
  { length: 600 },
  (_, n) => `<li class="menu-item"><a href="#${n}"><span>${word()} ${word()}</span></a>`,
);
const html = () => {
  const body = paragraphs.map(
    (words, n) => `${n % 5 ? '' : `<h2 id="s${n}">Part ${n}</h2>`}<p>${words.join(' ')}.</p>`,
  );
  return `<!doctype html><title>Manual</title><nav data-request="${random(1e9)}"><ul>${menu.join('')}</ul></nav>
    <main style="width: 600px"><h1>Manual</h1>${body.join('')}</main>`;
};

const server = createServer(({ url }, response) => {
  response.writeHead(url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end(url === '/' ? html() : '');
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
const url = `http://127.0.0.1:${server.address().port}/`;
const storage = mkdtempSync(join(tmpdir(), 'freshet-history-'));
const size = () => statSync(join(storage, 'freshet.db')).size;

await crawl({ storage, seeds: [url], delay: '0ms' });
const sizes = [size()];
for (let edit = 0; edit < EDITS; edit++) {
  paragraphs[random(100)][random(60)] = newWord() + newWord();
  await refresh({ storage, all: true });
  sizes.push(size());
}
const start = performance.now();
readVersion(storage, url, 1);
const reading = performance.now() - start;
console.log(`A page of ${Math.round(html().length / 1000)} KB has ${readVersion(storage, url).version} versions.`);
console.log(
  `The first edit cost ${sizes[1] - sizes[0]} bytes, and each ${Math.round((sizes.at(-1) - sizes[0]) / EDITS)} on average.`,
);
console.log(`Reading the first version takes ${reading.toFixed(0)} ms.`);
server.close();
rmSync(storage, { recursive: true });

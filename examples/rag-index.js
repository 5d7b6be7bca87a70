// Keeps a RAG index fresh, and embeds only the chunks that moved. Run it from cron:
//   node examples/rag-index.js https://docs.example.com ./rag
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crawl, readChunks, refresh } from 'freshet';

const [seed, storage = './rag'] = process.argv.slice(2);
const indexFile = join(storage, 'index.json');

/** Counts words into 256 buckets. Call your embedding model here instead. */
function embed(text) {
  const vector = new Array(256).fill(0);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])
    vector[[...word].reduce((hash, letter) => (31 * hash + letter.codePointAt(0)) % 256, 0)]++;
  return vector;
}

const index = existsSync(indexFile) ? JSON.parse(readFileSync(indexFile, 'utf8')) : { chunks: {} };
// Without `all`, only the pages that are due are revisited.
if (index.syncedAt) await refresh({ storage, all: true });
else await crawl({ storage, seeds: [seed] });

const syncedAt = new Date();
const since = index.syncedAt && new Date(index.syncedAt);
const counts = { embedded: 0, removed: 0 };
for await (const { id, change, url, headings, markdown, text } of readChunks({ storage, since })) {
  if (change === 'added' || change === 'changed') {
    index.chunks[id] = { url, headings, markdown, vector: embed(text) };
    counts.embedded++;
    continue;
  }
  const ids = change === 'removed' ? [id] : Object.keys(index.chunks).filter((key) => index.chunks[key].url === url);
  for (const stale of ids) delete index.chunks[stale];
  counts.removed += ids.length;
}
writeFileSync(`${indexFile}.new`, JSON.stringify({ ...index, syncedAt }));
renameSync(`${indexFile}.new`, indexFile);
console.log(
  `Embedded ${counts.embedded}, removed ${counts.removed}; ${Object.keys(index.chunks).length} in the index.`,
);

// How much of the labelled content `inspect` keeps, how pairs of pages are judged, and how long that takes.
// Takes a folder with pages/ and pairs/, each with its labels.jsonl. The pages are opened with scripts and network off.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findBrowser } from '../../dist/browser/find-browser.js';
import { SavedPages } from '../../dist/browser/saved-pages.js';
import { table } from '../../dist/cli/text/words.js';
import { diffContents } from '../../dist/content/compare/diff.js';
import { extract } from '../../dist/content/extract.js';
import { softErrorOf } from '../../dist/content/soft-error.js';
import { NO_RULES } from '../../dist/model/rules.js';

if (!process.argv[2]) {
  console.error('Usage: npm run bench:content -- FOLDER');
  process.exit(2);
}
const folder = resolve(process.env.INIT_CWD ?? '.', process.argv[2]);
const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const labelsOf = (name) => jsonLines(readFileSync(join(folder, name, 'labels.jsonl'), 'utf8'));
const bare = (text) => text.normalize('NFKC').replace(/[\s\u00ad\u200b-\u200d\u2060\ufeff]/gu, '');
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function scoreRows(labels, files) {
  const output = execFileSync(process.execPath, [MAIN, 'inspect', '--json', ...files], {
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  const texts = jsonLines(output).map(({ title, text }) => bare(title + text));
  const row = (name, isInGroup) => {
    const pages = labels.map((label, index) => ({ label, text: texts[index] })).filter(({ label }) => isInGroup(label));
    const found = (key) =>
      pages.flatMap(({ label, text }) => label[key].map((snippet) => text.includes(bare(snippet))));
    const [wanted, unwanted] = [found('with'), found('without')];
    const [kept, leaked] = [wanted, unwanted].map((flags) => flags.filter(Boolean).length);
    const shares = [kept / wanted.length, leaked / unwanted.length, (2 * kept) / (kept + leaked + wanted.length)];
    return [name, `${pages.length}`, ...shares.map((share) => share.toFixed(3))];
  };
  return [
    ['pages', 'count', 'recall', 'leak', 'F1'],
    row('all', () => true),
    ...[...new Set(labels.map(({ type }) => type))].sort().map((name) => row(name, ({ type }) => type === name)),
    row('Chinese', ({ lang }) => lang === 'zh'),
  ];
}

function judged(before, after) {
  const content = extract(after, NO_RULES);
  if (softErrorOf(content, after)) return 'broken';
  return diffContents(extract(before, NO_RULES), content).size > 0 ? 'changed' : 'same';
}

/** One run of classifying a page and comparing it with a version that differs by a word. */
function milliseconds(snapshot) {
  const { blocks, ...rest } = extract(structuredClone(snapshot), NO_RULES);
  const middle = blocks.length >> 1;
  const edited = blocks.map((block, index) => (index === middle ? { ...block, text: `Once ${block.text}` } : block));
  const start = performance.now();
  diffContents({ ...rest, blocks: edited }, extract(snapshot, NO_RULES));
  return performance.now() - start;
}

/** A listing of cards, with five elements to each. */
function listing(elements) {
  const element = (tag, attrs, ...children) => ({ tag, attrs, children, inline: tag === 'a' || undefined });
  const card = (_, n) =>
    element(
      'div',
      { class: 'card' },
      element('h3', {}, element('a', { href: `https://shop.test/${n}` }, `Item ${n}`)),
      element('p', {}, `Item ${n} is made by hand, from the wood of tree ${n % 97}.`),
      element('p', {}, `$${n % 50}`),
    );
  return {
    title: 'Shop',
    body: element('body', {}, element('h1', {}, 'Shop'), ...Array.from({ length: elements / 5 }, card)),
  };
}

const labels = labelsOf('pages');
const files = labels.map(({ id }) => join(folder, 'pages', `${id}.html.gz`));
console.log(`${table(scoreRows(labels, files)).join('\n')}\n`);

const saved = new SavedPages({ executablePath: await findBrowser(), headed: false });
const open = async (path) => (await saved.open(path, 60_000, new AbortController().signal)).snapshot;
const scratch = mkdtempSync(join(tmpdir(), 'freshet-pair-'));
/** Both sides of a pair need one URL, or their relative links would differ. */
function openAsOnePage(name) {
  copyFileSync(join(folder, 'pairs', name), join(scratch, 'page.html.gz'));
  return open(join(scratch, 'page.html.gz'));
}
const pairs = labelsOf('pairs');
const wrong = [];
for (const { id, expect } of pairs) {
  const verdict = judged(await openAsOnePage(`${id}.a.html.gz`), await openAsOnePage(`${id}.b.html.gz`));
  if (verdict !== expect) wrong.push(`${id} is ${expect}, not ${verdict}`);
}
console.log([`pairs: ${pairs.length - wrong.length} of ${pairs.length} right`, ...wrong].join('\n'));

const snapshots = [];
for (const file of files) snapshots.push(await open(file));
await saved.close();
rmSync(scratch, { recursive: true });
const times = snapshots.map(milliseconds);
console.log(`classify and compare: median ${median(times).toFixed(1)} ms, longest ${Math.max(...times).toFixed(0)} ms`);
for (const elements of [2_000, 20_000, 200_000])
  console.log(`${elements} elements: ${median([1, 2, 3].map(() => milliseconds(listing(elements)))).toFixed(0)} ms`);

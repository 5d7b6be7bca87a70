// How much of the labelled content is kept, how verdicts stand up to edits, how pairs of pages are judged, and the time.
// Takes a folder with pages/ and pairs/, each with its labels.jsonl. The pages are opened with scripts and network off.
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { table } from '../../dist/cli/text/words.js';
import { diffContents } from '../../dist/content/compare/diff.js';
import { extract } from '../../dist/content/extract.js';
import { softErrorOf } from '../../dist/content/soft-error.js';
import { textOf } from '../../dist/model/block.js';
import { NO_RULES } from '../../dist/model/rules.js';
import { hasWordScore, means, snippetCounts, snippetScore, wordScore } from './content-scores.js';
import { editTrials } from './edit-trials.js';
import { argumentsOf, fromCaller, isHeldOut, labelsIn, savedPages, withSnapshots } from './labelled-pages.js';

const { folder, flags } = argumentsOf('bench:content');
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function scored(page) {
  const { title, blocks } = extract(page.snapshot, NO_RULES);
  const text = textOf(blocks);
  const words = hasWordScore(page) ? wordScore(text, page.text) : undefined;
  return { ...page, words, snippets: snippetCounts(title + text, page) };
}

function printScores(name, pages) {
  const row = (group, members) => {
    const words = members.flatMap((page) => (page.words ? [page.words] : []));
    const shares = (numbers) => numbers.map((share) => (Number.isNaN(share) ? '' : share.toFixed(3)));
    const snippets = snippetScore(members.map((page) => page.snippets));
    return [group, `${words.length}`, ...shares(means(words)), `${members.length}`, ...shares(snippets)];
  };
  const types = [...new Set(pages.map(({ type }) => type))].sort();
  const rows = [
    [name, 'by words', 'precision', 'recall', 'F1', 'by snippets', 'recall', 'leak', 'F1'],
    row('all', pages),
    ...types.map((type) =>
      row(
        type,
        pages.filter((page) => page.type === type),
      ),
    ),
    row(
      'Chinese',
      pages.filter(({ lang }) => lang === 'zh'),
    ),
  ];
  console.log(`${table(rows).join('\n')}\n`);
}

function printTrials(name, trials) {
  const count = (test) => trials.filter(test).length;
  const flips = (wasKept) => count(({ flipped }) => flipped.some(({ isKept }) => isKept === wasKept));
  console.log(
    `${trials.length} edits ${name}: ${count(({ isSeen }) => isSeen)} are in the content, ` +
      `${flips(true)} put other text out, ${flips(false)} bring other text in`,
  );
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

// The held-out pages are scored only on request, so that everyday runs cannot tune the rules to them.
const labels = labelsIn(join(folder, 'pages')).filter((label) => flags['held-out'] || !isHeldOut(label));
const pages = (await withSnapshots(labels, join(folder, 'pages'), flags.cache && fromCaller(flags.cache))).map(scored);
const tuning = pages.filter((page) => !isHeldOut(page));
printScores('tuning', tuning);
if (flags['held-out']) {
  printScores('held out', pages.filter(isHeldOut));
  printScores('both', pages);
}
for (const everywhere of [true, false])
  printTrials(
    everywhere ? 'wherever a text stands' : 'in one place',
    tuning.filter(hasWordScore).flatMap((page) => editTrials(page, everywhere)),
  );

const saved = await savedPages();
const scratch = mkdtempSync(join(tmpdir(), 'freshet-pair-'));
/** Both sides of a pair need one URL, or their relative links would differ. */
function openAsOnePage(name) {
  copyFileSync(join(folder, 'pairs', name), join(scratch, 'page.html.gz'));
  return saved.open(join(scratch, 'page.html.gz'));
}
const pairs = labelsIn(join(folder, 'pairs'));
const wrong = [];
for (const { id, expect } of pairs) {
  const verdict = judged(await openAsOnePage(`${id}.a.html.gz`), await openAsOnePage(`${id}.b.html.gz`));
  if (verdict !== expect) wrong.push(`${id} is ${expect}, not ${verdict}`);
}
console.log([`pairs: ${pairs.length - wrong.length} of ${pairs.length} right`, ...wrong].join('\n'));

await saved.close();
rmSync(scratch, { recursive: true });
const times = pages.map(({ snapshot }) => milliseconds(snapshot));
console.log(`classify and compare: median ${median(times).toFixed(1)} ms, longest ${Math.max(...times).toFixed(0)} ms`);
for (const elements of [2_000, 20_000, 200_000])
  console.log(`${elements} elements: ${median([1, 2, 3].map(() => milliseconds(listing(elements)))).toFixed(0)} ms`);

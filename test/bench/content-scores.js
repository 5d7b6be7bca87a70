// The two measures of how well a text matches a page's labels.

const bare = (text) => text.normalize('NFKC').replace(/[\s\u00ad\u200b-\u200d\u2060\ufeff]/gu, '');
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

function bagOf(words) {
  const bag = new Map();
  for (const word of words) bag.set(word, (bag.get(word) ?? 0) + 1);
  return bag;
}

/** The Web Content Extraction Benchmark's measure: precision, recall and F1 of one page's bag of words. */
export function wordScore(text, gold) {
  const [found, wanted] = [wordsOf(text), wordsOf(gold)];
  const bag = bagOf(wanted);
  const shared = sum([...bagOf(found)].map(([word, count]) => Math.min(count, bag.get(word) ?? 0)));
  if (shared === 0) return [0, 0, 0];
  return [shared / found.length, shared / wanted.length, (2 * shared) / (found.length + wanted.length)];
}

/** Only that benchmark's own pages are scored by words, so that the figure compares with published ones. */
export const hasWordScore = ({ id, text }) => id.startsWith('wcxb-') && Boolean(text);

/** The mean of each of a list's columns. */
export const means = (scores) => [0, 1, 2].map((column) => sum(scores.map((score) => score[column])) / scores.length);

/** How many of a page's content snippets and boilerplate snippets a text has. */
export function snippetCounts(text, label) {
  const whole = bare(text);
  const count = (snippets) => snippets.filter((snippet) => whole.includes(bare(snippet))).length;
  return {
    kept: count(label.with),
    wanted: label.with.length,
    leaked: count(label.without),
    unwanted: label.without.length,
  };
}

/** Recall, leak and F1 over the snippets of many pages. */
export function snippetScore(counts) {
  const [kept, wanted, leaked, unwanted] = ['kept', 'wanted', 'leaked', 'unwanted'].map((key) =>
    sum(counts.map((count) => count[key])),
  );
  return [kept / wanted, leaked / unwanted, (2 * kept) / (kept + leaked + wanted)];
}

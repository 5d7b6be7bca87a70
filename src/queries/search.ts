import { snippetOf } from '../deliver/snippet.js';
import { textOf } from '../model/block.js';
import { isoTime } from '../model/page.js';
import { phrasesOf } from '../model/search.js';
import type { Among } from '../model/watch.js';
import type { Tables } from '../store/store.js';

export interface SearchResult {
  readonly type: 'result';
  readonly url: string;
  readonly title: string | null;
  /** Higher is better. It compares only the results of one query. */
  readonly score: number;
  readonly snippet: string;
  /** Where the query's words stand in the snippet, as start and end. */
  readonly marks: readonly (readonly [number, number])[];
  readonly changedAt: string | null;
}

export function searchIn(
  store: Tables<'pages' | 'search' | 'versions'>,
  query: string,
  limit: number,
  among?: Among,
): SearchResult[] {
  const phrases = phrasesOf(query);
  return store.search.find(phrases, limit, among).map((hit) => {
    const { url, title, changedAt } = store.pages.get(hit.page);
    const blocks = store.versions.latestContent(hit.page)?.blocks ?? [];
    const body = blocks.length > 1 && blocks[0]?.text === title ? blocks.slice(1) : blocks;
    const { text: snippet, marks } = snippetOf(textOf(body), phrases);
    const score = Number(hit.score.toPrecision(4));
    return { type: 'result', url, title, score, snippet, marks, changedAt: isoTime(changedAt) };
  });
}

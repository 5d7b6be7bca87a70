import { type Chunk, chunksOf } from '../../content/chunks.js';
import { haveSameSelectors, isFirstReleaseKey } from '../../content/extractor-key.js';
import { cutByLength } from '../../content/pieces.js';
import type { Block } from '../../model/block.js';
import { hasContent, isoTime } from '../../model/page.js';
import type { Among } from '../../model/watch.js';
import type { PageRow } from '../../store/pages.js';
import type { Version } from '../../store/versions.js';
import { type ListTables, type ViewOf, wantedPages } from '../records.js';

/** A chunk to put into an index, or to take out of it. */
export interface ChunkRecord extends Pick<Chunk, 'link' | 'headings' | 'markdown' | 'text' | 'hash'> {
  /** Null for `reset`. */
  readonly id: string | null;
  /** `reset` takes out all of a page's chunks, when the version that they came from has been deleted. */
  readonly change: 'added' | 'changed' | 'removed' | 'reset';
  readonly url: string;
  readonly title: string | null;
  readonly version: number;
  readonly changedAt: string | null;
}

const NO_CONTENT = { markdown: '', text: '', hash: '' };

/** With `since`, only what brings an index of that time up to date. */
export function* chunkRecords(
  store: ListTables,
  since: number | undefined,
  viewOf: ViewOf,
  among?: Among,
): Generator<ChunkRecord> {
  for (const records of wantedPages(store, { since, among, files: true }, (page) =>
    recordsOf(store, page, viewOf(page), since),
  ))
    yield* records;
}

function recordsOf(
  store: ListTables,
  page: PageRow,
  latest: Version | undefined,
  since: number | undefined,
): ChunkRecord[] {
  const { id, url, title, version } = page;
  const record = (chunk: Omit<Chunk, 'id'> & Pick<ChunkRecord, 'id'>, change: ChunkRecord['change']): ChunkRecord => {
    const { id: chunkId, ...rest } = chunk;
    return { id: chunkId, change, url, title, ...rest, version, changedAt: isoTime(page.changedAt) };
  };
  const current = hasContent(page) ? chunksIn(store, page, latest) : [];
  if (since === undefined) return current.map((chunk) => record(chunk, 'added'));

  const kept = store.versions.list(id);
  // A page that has moved here has older versions, which no index has had under this URL.
  const known = store.changes.hasSince(id, 'added', since) ? undefined : kept.findLast(({ seenAt }) => seenAt < since);
  const earlier = store.versions.view(id, known?.number ?? 0);
  const before = new Map(chunksIn(store, page, earlier).map((chunk) => [chunk.id, chunk]));
  // The index may have dropped the page meanwhile, or hold another title, or a version that has since been corrected.
  const isUnsure =
    earlier?.number === version ||
    (earlier && earlier.content.title !== title) ||
    store.changes.hasSince(id, 'restored', since);
  const isLost = !earlier && kept[0]?.number !== 1;
  const ids = new Set(current.map((chunk) => chunk.id));
  return [
    ...(isLost ? [record({ id: null, link: url, headings: [], ...NO_CONTENT }, 'reset')] : []),
    ...[...before.values()]
      .filter((old) => !ids.has(old.id))
      .map((old) => record({ ...old, ...NO_CONTENT }, 'removed')),
    ...current
      .filter((chunk) => isUnsure || before.get(chunk.id)?.hash !== chunk.hash)
      .map((chunk) => record(chunk, before.has(chunk.id) ? 'changed' : 'added')),
  ];
}

/** An index may hold the chunks that freshet 0.1 gave for a version, so such a version keeps that text and those cuts. */
function chunksIn(store: ListTables, { id, url }: PageRow, view: Version | undefined): Chunk[] {
  const fact = view && store.versions.get(id, view.number);
  if (!view || !fact) return [];
  const { blocks } = view.content;
  if (!isFirstReleaseKey(fact.extractor)) return chunksOf(url, blocks);
  const isReadAlike = haveSameSelectors(fact.extractor, view.extractor);
  return chunksOf(url, isReadAlike ? withAnchorsOf(blocks, fact.content.blocks) : blocks, cutByLength);
}

function withAnchorsOf(view: readonly Block[], blocks: readonly Block[]): Block[] {
  const headings = view.filter(({ kind }) => kind === 'heading');
  return blocks.map((block) => {
    const index = block.kind === 'heading' ? headings.findIndex(({ text }) => text === block.text) : -1;
    const anchor = index < 0 ? undefined : headings.splice(index, 1)[0]?.anchor;
    return anchor ? { ...block, anchor } : block;
  });
}

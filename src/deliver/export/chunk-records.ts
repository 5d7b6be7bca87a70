import { type Chunk, chunksOf } from '../../content/chunks.js';
import { isoTime } from '../../model/page.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import { wantedPages } from '../records.js';

/** A chunk to put into an index, or to take out of it. */
export interface ChunkRecord extends Pick<Chunk, 'headings' | 'markdown' | 'text' | 'hash'> {
  /** Null for `reset`. */
  readonly id: string | null;
  /** `reset` takes out all of a page's chunks, when the version that they came from has been deleted. */
  readonly change: 'added' | 'changed' | 'removed' | 'reset';
  readonly url: string;
  readonly title: string | null;
  readonly version: number;
  readonly changedAt: string | null;
}

type ChunkTables = Tables<'pages' | 'versions' | 'changes' | 'transaction'>;

const NO_CONTENT = { markdown: '', text: '', hash: '' };

/** With `since`, only what brings an index of that time up to date. */
export function* chunkRecords(store: ChunkTables, since: number | undefined): Generator<ChunkRecord> {
  for (const records of wantedPages(store, { since }, (page) => recordsOf(store, page, since))) yield* records;
}

function recordsOf(store: ChunkTables, page: PageRow, since: number | undefined): ChunkRecord[] {
  const { id, url, title, version } = page;
  const record = (chunk: Omit<Chunk, 'id'> & Pick<ChunkRecord, 'id'>, change: ChunkRecord['change']): ChunkRecord => {
    const { id: chunkId, ...rest } = chunk;
    return { id: chunkId, change, url, title, ...rest, version, changedAt: isoTime(page.changedAt) };
  };
  const chunksAt = (number: number): Chunk[] => chunksOf(url, store.versions.get(id, number)?.content.blocks ?? []);
  const current = page.state === 'ok' ? chunksAt(version) : [];
  if (since === undefined) return current.map((chunk) => record(chunk, 'added'));

  const kept = store.versions.list(id);
  const earlier = kept.findLast(({ seenAt }) => seenAt < since);
  const before = new Map((earlier ? chunksAt(earlier.number) : []).map((chunk) => [chunk.id, chunk]));
  // The index may have dropped the page meanwhile, or hold another title, or a version that has since been corrected.
  const isUnsure =
    earlier?.number === version ||
    (earlier && store.versions.get(id, earlier.number)?.content.title !== title) ||
    store.changes.wasRestoredSince(id, since);
  const isLost = !earlier && kept[0]?.number !== 1;
  const ids = new Set(current.map((chunk) => chunk.id));
  return [
    ...(isLost ? [record({ id: null, headings: [], ...NO_CONTENT }, 'reset')] : []),
    ...[...before.values()]
      .filter((old) => !ids.has(old.id))
      .map((old) => record({ ...old, ...NO_CONTENT }, 'removed')),
    ...current
      .filter((chunk) => isUnsure || before.get(chunk.id)?.hash !== chunk.hash)
      .map((chunk) => record(chunk, before.has(chunk.id) ? 'changed' : 'added')),
  ];
}

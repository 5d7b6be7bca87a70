import { basename } from 'node:path';
import type { Writable } from 'node:stream';
import { chunkRecords } from '../deliver/export/chunk-records.js';
import { writeOut } from '../deliver/export/destination.js';
import { type FolderCounts, markdownFile, updateFolder } from '../deliver/export/markdown.js';
import { sitemapIndex, sitemapsOf } from '../deliver/export/sitemap.js';
import { type RecordFilter, records } from '../deliver/records.js';
import type { ExportFormat } from '../model/choices.js';
import { describeFileError, FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { jsonLine } from '../model/printable.js';
import { explainStorageError, isDatabaseError } from '../store/storage-error.js';
import { Store } from '../store/store.js';
import { currentViews } from './current-view.js';
import { pagesOfWatch } from './watch-filter.js';

export interface ExportOptions extends Omit<RecordFilter, 'among'> {
  readonly watch?: string | undefined;
  readonly format: ExportFormat;
  readonly chunks?: boolean | undefined;
  /** A path, or standard output. */
  readonly to: string | Writable;
}

/** `written` counts pages, or chunks. */
export type ExportCounts = Pick<FolderCounts, 'written'> & Partial<FolderCounts>;

const PAGE_COLUMNS = [
  ...(['url', 'state', 'reason', 'redirectTo', 'lastError', 'httpStatus', 'title', 'markdown', 'text'] as const),
  ...(['links', 'depth', 'order', 'version', 'visitedAt', 'changedAt', 'nextVisitAt'] as const),
];
const CHUNK_COLUMNS = [
  'id',
  'change',
  'url',
  'title',
  'headings',
  'markdown',
  'text',
  'hash',
  'version',
  'changedAt',
  'link',
] as const;

export async function exportPages(storage: string, options: ExportOptions): Promise<ExportCounts> {
  const { format, chunks, all, to } = options;
  if (chunks && format !== 'jsonl' && format !== 'csv')
    throw new FreshetError('usage', `--chunks goes with --format jsonl or csv, not ${format}.`);
  if (chunks && all)
    throw new FreshetError('usage', '--chunks does not go with --all, since only stored pages have any.');
  const store = Store.openForReading(storage);
  try {
    return await write(store, options);
  } catch (error) {
    if (isDatabaseError(error)) throw explainStorageError(error, storage);
    if (typeof to !== 'string' || !(error as NodeJS.ErrnoException).syscall) throw error;
    throw new FreshetError('failure', `Cannot write ${to}: ${describeFileError(error)}.`);
  } finally {
    store.close();
  }
}

async function write(store: Store, { format, chunks, to, watch, ...given }: ExportOptions): Promise<ExportCounts> {
  const filter = { ...given, among: pagesOfWatch(store, watch) };
  const zips = typeof to === 'string' && to.endsWith('.gz');
  if (format === 'sitemap') return writeSitemaps(store, filter, to, zips);
  const viewOf = currentViews(store);
  // Pages that are no longer stored are included, so that their files are removed.
  if (format === 'markdown' && typeof to === 'string')
    return updateFolder(to, records(store, { since: filter.since, among: filter.among, everStored: true }, viewOf));

  const counts = { written: 0 };
  function* counted<Item>(items: Iterable<Item>): Generator<Item> {
    for (const item of items) {
      counts.written++;
      yield item;
    }
  }
  if (format === 'warc') {
    const { warcRecords } = await import('../deliver/export/warc.js');
    const onPage = (): void => void counts.written++;
    await writeOut(warcRecords(store, filter, { zips, onPage }), to);
    return counts;
  }
  const [pages, pieces] = [
    counted(records(store, filter, viewOf)),
    counted(chunkRecords(store, filter.since, viewOf, filter.among)),
  ];
  if (format === 'csv') {
    const { csvRows } = await import('../deliver/export/csv.js');
    await writeOut(chunks ? csvRows(pieces, CHUNK_COLUMNS) : csvRows(pages, PAGE_COLUMNS), to, { zips });
  } else if (format === 'markdown') await writeOut(lines(pages, markdownFile), to);
  else await writeOut(lines<object>(chunks ? pieces : pages, jsonLine), to, { zips });
  return counts;
}

function* lines<Item>(items: Iterable<Item>, format: (item: Item) => string): Generator<string> {
  for (const item of items) yield `${format(item)}\n`;
}

/** Several sitemaps are written beside an index, which assumes that each is served at the root of its first page's site. */
async function writeSitemaps(
  store: Store,
  filter: RecordFilter,
  to: ExportOptions['to'],
  zips: boolean,
): Promise<ExportCounts> {
  const parts: string[] = [];
  let written = 0;
  for (const { xml, urls, origin, isLast } of sitemapsOf(store, filter)) {
    written += urls;
    if (isLast && parts.length === 0) await writeOut([xml], to, { zips });
    else if (typeof to !== 'string')
      throw new FreshetError(
        'usage',
        `A sitemap holds ${LIMITS.sitemapUrls} pages at most; with --out, they go into several.`,
      );
    else {
      const path = to.replace(/(\.xml)?(\.gz)?$/, `-${parts.length + 1}$&`);
      await writeOut([xml], path, { zips });
      parts.push(`${origin}/${encodeURIComponent(basename(path))}`);
    }
  }
  if (parts.length > 0) await writeOut([sitemapIndex(parts)], to, { zips });
  return { written };
}

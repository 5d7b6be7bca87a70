import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Writable } from 'node:stream';
import { chunkRecords } from '../deliver/export/chunk-records.js';
import { writeOut } from '../deliver/export/destination.js';
import { fileNameOf } from '../deliver/export/file-names.js';
import { LlmsFiles } from '../deliver/export/llms.js';
import { type FolderCounts, markdownFile, updateFolder } from '../deliver/export/markdown.js';
import { sitemapIndex, sitemapsOf } from '../deliver/export/sitemap.js';
import { type RecordFilter, records } from '../deliver/records.js';
import type { ExportFormat } from '../model/choices.js';
import { describeFileError, FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { jsonLine } from '../model/printable.js';
import { explainStorageError, isDatabaseError } from '../store/storage-error.js';
import { Store } from '../store/store.js';
import { ask } from './ask.js';
import { currentViews } from './current-view.js';
import { pagesOfWatch } from './watch-filter.js';

export interface ExportOptions extends Omit<RecordFilter, 'among'> {
  readonly watch?: string | undefined;
  readonly format: ExportFormat;
  readonly chunks?: boolean | undefined;
  /** A path, or standard output. */
  readonly to: string | Writable;
}

/** `written` counts pages, or chunks. `beside` names the sitemaps of further origins. */
export type ExportCounts = Pick<FolderCounts, 'written'> & Partial<FolderCounts> & { beside?: string[] };

const PAGE_COLUMNS = [
  ...(['url', 'state', 'reason', 'redirectTo', 'lastError', 'httpStatus', 'title', 'markdown', 'text'] as const),
  ...(['links', 'depth', 'order', 'version', 'visitedAt', 'changedAt', 'nextVisitAt', 'contentType'] as const),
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

/** How many stored documents an export with these options does not consider. Chunks always include them. */
export function documentsLeftOut(storage: string, { all, files, chunks, watch }: Omit<ExportOptions, 'to'>): number {
  return all || files || chunks ? 0 : ask(storage, (store) => store.stats.storedDocuments(pagesOfWatch(store, watch)));
}

async function write(store: Store, { format, chunks, to, watch, ...given }: ExportOptions): Promise<ExportCounts> {
  const filter = { ...given, among: pagesOfWatch(store, watch) };
  const zips = typeof to === 'string' && to.endsWith('.gz');
  if (format === 'sitemap')
    return typeof to === 'string' ? writeSitemaps(store, filter, to, zips) : streamSitemap(store, filter, to);
  const viewOf = currentViews(store);
  if (format === 'llms') return writeLlms(new LlmsFiles(store, filter, viewOf), to);
  // Pages that are no longer stored are included, so that their files are removed.
  if (format === 'markdown' && typeof to === 'string')
    return updateFolder(to, records(store, { ...filter, all: false, everStored: true }, viewOf), filter.files);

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
    const isFile = typeof to === 'string';
    await writeOut(chunks ? csvRows(pieces, CHUNK_COLUMNS, isFile) : csvRows(pages, PAGE_COLUMNS, isFile), to, {
      zips,
    });
  } else if (format === 'markdown') await writeOut(lines(pages, markdownFile), to);
  else await writeOut(lines<object>(chunks ? pieces : pages, jsonLine), to, { zips });
  return counts;
}

function* lines<Item>(items: Iterable<Item>, format: (item: Item) => string): Generator<string> {
  for (const item of items) yield `${format(item)}\n`;
}

/** `to` is a folder, or the path of the list. Standard output gets the list alone. */
async function writeLlms(files: LlmsFiles, to: ExportOptions['to']): Promise<ExportCounts> {
  if (typeof to !== 'string') await writeOut(files.index(), to);
  else {
    if (!to.endsWith('.txt')) mkdirSync(to, { recursive: true });
    const path = to.endsWith('.txt') ? to : join(to, 'llms.txt');
    await writeOut(files.index(), path);
    await writeOut(files.full(), path.replace(/\.txt$/, '-full.txt'));
  }
  return { written: files.count };
}

/** A stream takes one sitemap, so there the origins are mixed. */
async function streamSitemap(store: Store, filter: RecordFilter, to: Writable): Promise<ExportCounts> {
  const [sitemap] = sitemapsOf(store, filter, true);
  if (!sitemap?.isLast)
    throw new FreshetError(
      'usage',
      `A sitemap holds ${LIMITS.sitemapUrls} pages at most; with --out, they go into several.`,
    );
  await writeOut([sitemap.xml], to);
  return { written: sitemap.urls };
}

/** The first origin gets the path, and each other a file beside it. One that needs several gets an index there, for its root. */
async function writeSitemaps(store: Store, filter: RecordFilter, to: string, zips: boolean): Promise<ExportCounts> {
  const suffixed = (path: string, suffix: string): string => path.replace(/(\.xml)?(\.gz)?$/, `-${suffix}$&`);
  const origins = new Map<string, { path: string; parts: string[] }>();
  let written = 0;
  for (const { xml, urls, origin, isLast } of sitemapsOf(store, filter)) {
    written += urls;
    const { path, parts } = origins.get(origin) ?? {
      path: origins.size === 0 ? to : suffixed(to, fileNameOf(origin)[0] as string),
      parts: [],
    };
    origins.set(origin, { path, parts });
    const own = isLast && parts.length === 0 ? path : suffixed(path, String(parts.length + 1));
    await writeOut([xml], own, { zips });
    if (own !== path) parts.push(`${origin}/${encodeURIComponent(basename(own))}`);
    if (isLast && parts.length > 0) await writeOut([sitemapIndex(parts)], path, { zips });
  }
  return { written, beside: [...origins.values()].slice(1).map(({ path }) => path) };
}

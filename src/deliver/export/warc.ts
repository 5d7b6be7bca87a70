import { gzipSync } from 'node:zlib';
import { WARCRecord, WARCSerializer } from 'warcio';
import { hasContent, isoTime } from '../../model/page.js';
import { oneLine } from '../../model/printable.js';
import { ROBOT_NAME, VERSION } from '../../model/product.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import { type ListTables, type RecordFilter, reasonOf, wantedPages } from '../records.js';
import { renderedHtml } from './rendered-html.js';

type WarcTables = ListTables & Tables<'hosts' | 'snapshots'>;

const warcVersion = 'WARC/1.1';
const DIGEST = { digest: { algo: 'sha-256', prefix: 'sha256:' } };

/** Readers seek in a zipped archive by its records, so each is zipped by itself. */
export async function* warcRecords(
  store: WarcTables,
  filter: RecordFilter,
  { zips, onPage }: { zips: boolean; onPage(): void },
): AsyncGenerator<Uint8Array> {
  const bytesOf = async (record: WARCRecord): Promise<Uint8Array> => {
    const bytes = await WARCSerializer.serialize(record, DIGEST);
    return zips ? gzipSync(bytes) : bytes;
  };
  const info = { software: `${ROBOT_NAME}/${VERSION}`, format: 'WARC File Format 1.1', robots: 'obey' };
  yield bytesOf(WARCRecord.createWARCInfo({ warcVersion }, info));
  for (const record of wantedPages(store, filter, (page) => recordOf(store, page))) {
    onPage();
    yield bytesOf(record);
  }
}

/** A rendered page is not the server's response, so it is a `resource`, and a document's text is a `conversion`. Any other record is `metadata`. */
function recordOf(store: WarcTables, page: PageRow): WARCRecord {
  const isStored = hasContent(page);
  const text = isStored
    ? renderedHtml(store.snapshots.get(page.id))
    : `state: ${page.state}\r\nreason: ${oneLine(reasonOf(store, page) ?? '')}\r\n`;
  const type = page.state === 'ok' ? 'resource' : isStored ? 'conversion' : 'metadata';
  const date = isoTime(page.checkedAt ?? Date.now());
  const url = withoutFragment(page.url);
  const warcHeaders = {
    // ReplayWeb.page lists a record as a page only if its type is just this. The HTML names its own charset.
    'Content-Type': isStored ? 'text/html' : 'application/warc-fields',
    ...(url !== page.url && { 'Freshet-Page-URI': page.url }),
  };
  return WARCRecord.create({ url, date, type, warcVersion, warcHeaders }, [Buffer.from(text)]);
}

/** Archives index a URL without its fragment, so a hash route moves into the query, as in Google's scheme for crawling apps. */
function withoutFragment(url: string): string {
  const at = url.indexOf('#');
  if (at < 0) return url;
  const [base, route] = [url.slice(0, at), url.slice(at + 1)];
  return `${base}${base.includes('?') ? '&' : '?'}_escaped_fragment_=${route.replace(/[#%&+]/g, encodeURIComponent)}`;
}

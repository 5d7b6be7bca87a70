import { gzipSync } from 'node:zlib';
import { WARCRecord, WARCSerializer } from 'warcio';
import { isoTime } from '../../model/page.js';
import { oneLine } from '../../model/printable.js';
import { ROBOT_NAME, VERSION } from '../../model/product.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import { type RecordFilter, reasonOf, wantedPages } from '../records.js';
import { renderedHtml } from './rendered-html.js';

type WarcTables = Tables<'pages' | 'hosts' | 'snapshots' | 'transaction'>;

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

/** A rendered page is not the server's response, so it is a `resource`. Any other record is `metadata`. */
function recordOf(store: WarcTables, page: PageRow): WARCRecord {
  const isStored = page.state === 'ok';
  const text = isStored
    ? renderedHtml(store.snapshots.get(page.id))
    : `state: ${page.state}\r\nreason: ${oneLine(reasonOf(store, page) ?? '')}\r\n`;
  const type = isStored ? 'resource' : 'metadata';
  const date = isoTime(page.checkedAt ?? Date.now());
  const warcHeaders = { 'Content-Type': isStored ? 'text/html; charset=utf-8' : 'application/warc-fields' };
  return WARCRecord.create({ url: page.url, date, type, warcVersion, warcHeaders }, [Buffer.from(text)]);
}

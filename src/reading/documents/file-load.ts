import type { LoadResult } from '../../browser/renderer.js';
import type { PageRules } from '../../model/rules.js';
import { PageError } from '../../visit/visit.js';
import { THREAD_POOL } from '../thread-pool.js';

/** Has a thread read a load's download, if it has one. A document comes back as a page, and any other file without its bytes. */
export async function withDownloadRead(load: LoadResult, rules: PageRules, signal: AbortSignal): Promise<LoadResult> {
  if (load.kind !== 'file' || !load.download) return load;
  const { download, ...file } = load;
  const { url, status, mediaType, fingerprint: hash, via, inputs, latency } = file;
  try {
    const read = await THREAD_POOL.run('readDocument', { ...download, url, status, mediaType, hash, rules }, signal);
    return 'snapshot' in read ? { kind: 'page', ...read, via, inputs, latency } : { ...file, ...read };
  } catch (error) {
    if (!(error instanceof PageError)) throw error;
    // The machine may only have been busy. Without its inputs, the file is read again at its next visit.
    return { ...file, whyUnread: error.message, inputs: undefined };
  }
}

import { mapTexts, redactor, type Secrets, SNAPSHOT_WORDS } from '../model/secrets.js';
import type { LoadResult } from './renderer.js';

/**
 * A load's result with `${NAME}` wherever the page showed a secret, and without the links that hold one.
 * It has no inputs and no sources either, since a request or a reply may hold a secret in any encoding.
 */
export function redacted(result: LoadResult, url: string, secrets: Secrets): LoadResult {
  if (Object.keys(secrets).length === 0) return result;
  if (result.kind === 'failure') return { ...result, reason: redactor(secrets)(result.reason) };
  // A value that is part of the page's own address is stored with that anyway, and is in most of its links.
  const isOwn = ([name, value]: [string, string]): boolean => redactor({ [name]: value })(url) !== url;
  const hidden = Object.fromEntries(Object.entries(secrets).filter((entry) => !isOwn(entry)));
  const redact = redactor(hidden);
  const bare = { inputs: undefined, sources: undefined };
  if (result.kind === 'file' && result.download)
    return { ...result, ...bare, url: redact(result.url), download: { ...result.download, secrets: hidden } };
  if (result.kind !== 'page') return { ...result, ...bare, url: redact(result.url) };
  if (result.extraction) throw new Error('a page was extracted before its secrets were taken out');
  const links = result.snapshot.links.filter((link) => redact(link.url) === link.url);
  // An address with a name in its place would lead nowhere, so the page stays under the one that was asked for.
  const safe = (address: string): string => (redact(address) === address ? address : url);
  return {
    ...result,
    ...bare,
    missingAt: result.missingAt && safe(result.missingAt),
    snapshot: mapTexts({ ...result.snapshot, url: safe(result.snapshot.url), links }, redact, SNAPSHOT_WORDS),
  };
}

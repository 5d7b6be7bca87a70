import { createHash } from 'node:crypto';
import { hashOf } from '../model/hash.js';
import type { Fingerprint, Input } from '../model/inputs.js';
import { valuesByPath } from './json-paths.js';

export type Header = (name: string) => string | undefined;

/** Pages may display these headers' values, as in "58 comments". */
const COUNTING_HEADERS =
  'x-total-count x-total x-total-pages x-count total-count x-wp-total x-wp-totalpages x-pagination x-pagination-total-count content-range'.split(
    ' ',
  );
/** These are never rendered, and servers generate new ones for each request. */
const COMMENTS_AND_NONCES = /<!--[^<>]{0,300}-->|\snonce="[^"<>]{0,200}"/g;
const FORM_TOKENS = /<(?:meta|input)\s(?=[^<>]{0,300}?name=["']?[\w-]{0,30}(?:csrf|xsrf|_token|nonce))[^<>]{0,600}>/gi;

export function isRedirect(status: number): boolean {
  return status === 301 || status === 302 || status === 303 || status === 307 || status === 308;
}

/** For a reply whose body does not count: a redirect, an error or "no content". */
export function bareFingerprint(status: number, header: Header): Fingerprint | undefined {
  if (isRedirect(status)) return { status, hash: hashOf(header('location') ?? '') };
  return status >= 300 || status === 204 ? { status, hash: '' } : undefined;
}

/** An API's 4xx reply may hold a message that the page displays. */
export function mayBeShown(role: Input['role'], status: number, header: Header): boolean {
  return role === 'data' && status >= 400 && status < 500 && /json/.test(header('content-type') ?? '');
}

export function fingerprintOf(role: Input['role'], status: number, header: Header, text: string): Fingerprint {
  const steady =
    role === 'document'
      ? `${header('x-robots-tag')} ${text.replace(COMMENTS_AND_NONCES, '').replace(FORM_TOKENS, '')}`
      : text;
  const values = role === 'data' ? valuesByPath(text) : undefined;
  const counts = role === 'data' ? COUNTING_HEADERS.map((name) => header(name) ?? '').join('') : '';
  if (counts) values?.set('headers', counts);
  // An ETag does not cover the counting headers, so it cannot be used with them.
  const etag = counts ? undefined : header('etag');
  const paths = values && Object.fromEntries([...values].map(([path, value]) => [path, hashOf(value).slice(0, 11)]));
  return {
    status,
    hash: hashOf(counts + steady),
    paths,
    etag,
    isDigest: (etag && isDigestOf(text, etag)) || undefined,
  };
}

/** These headers identify a file that is too large to hash. */
export function validatorsOf(header: Header): string {
  return ['etag', 'last-modified', 'content-length'].map(header).join(' ');
}

function isDigestOf(text: string, etag: string): boolean {
  return (
    etag.length >= 16 &&
    ['md5', 'sha1', 'sha256'].some((name) => {
      const digest = createHash(name).update(text).digest();
      return (['hex', 'base64', 'base64url'] as const).some((form) =>
        etag.includes(digest.toString(form).slice(0, 12)),
      );
    })
  );
}

/** The path of a whole reply that is not JSON. */
export const WHOLE = '*';

/** The paths at which two replies differ. A different status has a name of its own, which no mask matches. */
export function differences(one: Fingerprint, other: Fingerprint): string[] {
  if (one.status !== other.status) return ['status'];
  if (one.hash === other.hash) return [];
  if (!one.paths || !other.paths) return [WHOLE];
  const [before, after] = [one.paths, other.paths];
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}

import { createHash } from 'node:crypto';
import { hashOf } from '../model/hash.js';
import type { Fingerprint, Input } from '../model/inputs.js';
import { valuesByPath } from './json-paths.js';

export type Header = (name: string) => string | undefined;

/** Pages show these, as in "58 comments". */
const COUNTING_HEADERS =
  'x-total-count x-total x-total-pages x-count total-count x-wp-total x-wp-totalpages x-pagination x-pagination-total-count content-range'.split(
    ' ',
  );
/** No page draws these, and servers make them anew for each request. */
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

/** An API's refusal may hold words for the page to show. */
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
  // A 304 says nothing of the counts.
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

/** A file too large to hash is known by these. */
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

/** Stands for all of a reply that is no JSON. */
export const WHOLE = '*';

/** Where two replies differ. A new status is at no path, so no mask can hide it. */
export function differences(one: Fingerprint, other: Fingerprint): string[] {
  if (one.status !== other.status) return ['status'];
  if (one.hash === other.hash) return [];
  if (!one.paths || !other.paths) return [WHOLE];
  const [before, after] = [one.paths, other.paths];
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}

import { createHash } from 'node:crypto';
import { hashOf } from '../model/hash.js';
import type { Cut, Fingerprint, Input, InputRequest } from '../model/inputs.js';
import { cutLeaves, cutStamps, type PlacedCut } from './cuts.js';

/** By their names in lower case. The values of `Set-Cookie` are on lines of their own. */
export type Headers = Readonly<Record<string, string | undefined>>;

/** A fingerprint before it is stored. */
export interface PlacedFingerprint extends Fingerprint {
  readonly stamps?: PlacedCut | undefined;
  readonly leaves?: PlacedCut | undefined;
}

/** The browser acts on these itself. */
const OF_DOCUMENTS = ['x-robots-tag', 'refresh', 'content-disposition'];
/** These describe a reply's journey. They count only where a script asks for one by its name. */
const OF_TRANSPORT =
  /^(age|connection|keep-alive|content-(length|encoding)|transfer-encoding|accept-ranges|etag|last-modified|expires|vary|via|server|alt-svc|nel|report.*|set-cookie|cf-.*|x-(amz|vercel|nf|fastly|azure|envoy|served|timer|runtime|response-time).*|.*(cache|timing|rate-?limit|request-?id|trace).*)$/;
/** A longer script is a bundle, which holds no stamps. */
const LONGEST_CUT_CODE = 4000;

export function isRedirect(status: number): boolean {
  return status === 301 || status === 302 || status === 303 || status === 307 || status === 308;
}

/** Whether a reply's body can reach the page. A script may read that of an error, but the browser ignores it. */
export function hasBody(role: Input['role'], status: number): boolean {
  return status < 300 ? status !== 204 && status !== 205 : status >= 400 && (role === 'data' || role === 'frame');
}

/** The headers that count, as text. */
export function headOf(
  { role, readHeaders = [] }: Pick<Input, 'role' | 'readHeaders'>,
  status: number,
  headers: Headers,
): string {
  const all = readHeaders.includes('*') ? Object.keys(headers).filter((name) => !OF_TRANSPORT.test(name)) : [];
  const own = isRedirect(status) ? ['location'] : role === 'document' && status < 300 ? OF_DOCUMENTS : [];
  const names = [...new Set([...own, ...readHeaders, ...all])].filter((name) => name !== 'date').sort();
  const written = (name: string): string | undefined =>
    name === 'set-cookie' ? cookiesForScripts(headers[name]) : headers[name]?.replaceAll('\n', ', ');
  return names.map((name) => (written(name) ? `${name}: ${written(name)}\n` : '')).join('');
}

function cookiesForScripts(lines = ''): string {
  const readable = lines.split('\n').filter((line) => !/;\s*httponly/i.test(line));
  return readable.map((line) => line.split(';', 1)[0]?.replace('=', ' ')).join('; ');
}

const joined = (body: string, head: string): string => body + (head && `\n${head}`);

/** The `hash` of a reply's fingerprint, without the work of the rest. */
export function hashOfReply(
  input: Pick<Input, 'role' | 'readHeaders'>,
  status: number,
  headers: Headers,
  body: string,
): string {
  return hashOf(joined(body, headOf(input, status, headers)));
}

/** `body` is empty for a reply that has none, or whose body the page did not read. */
export function fingerprintOf(
  input: Pick<Input, 'role' | 'readHeaders'>,
  status: number,
  headers: Headers,
  body: string,
): PlacedFingerprint {
  const head = headOf(input, status, headers);
  const text = joined(body, head);
  const isCut = input.role !== 'code' || text.length <= LONGEST_CUT_CODE;
  // An ETag does not cover the headers.
  const etag = head === '' && status === 200 ? headers.etag : undefined;
  return {
    status,
    hash: hashOf(text),
    size: body.length,
    stamps: isCut ? cutStamps(text) : undefined,
    leaves: input.role === 'data' || input.role === 'frame' ? cutLeaves(text) : undefined,
    etag,
    isDigest: (etag && isDigestOf(body, etag)) || undefined,
  };
}

/** A request with its reply, as a load records them. The cuts lose their places, which a fresh reply supplies again. */
export function inputOf(
  request: InputRequest & Pick<Input, 'readHeaders'>,
  status: number,
  headers: Headers,
  body = '',
): Input {
  const { stamps, leaves, ...rest } = fingerprintOf(request, status, headers, body);
  const bare = (cut: PlacedCut | undefined): Cut | undefined => cut && { frame: cut.frame, values: cut.values };
  return { ...request, ...rest, stamps: bare(stamps), leaves: bare(leaves) };
}

/** These headers identify a file that is too large to hash. */
export function validatorsOf(headers: Headers): string {
  return [headers.etag, headers['last-modified'], headers['content-length']].join(' ');
}

/** Whether a reply is the same for any page and any user, by the server's own word. */
export function isSharedReply({
  'cache-control': caching = '',
  vary = '',
  'last-modified': modified,
}: Headers): boolean {
  if (/referer|cookie|\*/i.test(vary) || /private|no-store/.test(caching)) return false;
  return modified !== undefined || /max-age=[1-9]/.test(caching);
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

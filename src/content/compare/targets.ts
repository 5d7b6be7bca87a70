import { printable } from '../../model/printable.js';
import { addressOf, parameterName, splitQuery } from '../../model/url.js';

const CACHE_BUSTER =
  /^(_+[tv]?s?|cb|cache(_?bust(er)?)?|bust|no_?cache|ts|timestamp|rand(om)?|rnd|nonce|_wpnonce|_rsc)$/i;
/** Too common to drop from a page's identity, though they only say where a click came from. */
const REFERRAL = /^(ref|ref_|ref_src|referr?er|spm|scm|trk|tracking_?id|click_?id|cmpid|campaign|_pos|_sid|_ss)$/i;
const SIGNATURE = /^(x-(amz|goog)-.+|expires|signature|key-pair-id)$/i;
const SESSION = /^(sid|session_?id|phpsessid|jsessionid|csrf\w*)=.{16}/i;
/** These are dropped only from a file's URL. In a page's URL they may name a video or a topic. */
const FILE_VERSION = /^(v|ver|version|t|r|rev|hash|build|dpl|\d+|[\da-f]{6,})$/i;
const FILE = /\.(png|jpe?g|gif|webp|avif|svg|ico|pdf|zip)$|\/_next\/image$/i;
const STAMP = /(^|=)(\d{10,13}|0\.\d{6,})$/;

/** A link that only moves from http to https has not changed. */
export function targetKey(target: string): string {
  return target.replace(/^http:/, 'https:');
}

/** A link's or image's URL without tracking and cache-busting parameters. */
export function steadyTarget(target: string, isImage: boolean): string {
  // Cloudflare scrambles an e-mail address with a new key at each load.
  if (target.includes('/cdn-cgi/l/email-protection')) return `mailto:${unscrambled(target.split('#')[1] ?? '')}`;
  if (!target.includes('?') && !target.includes(';')) return target;
  const url = addressOf(target.replace(/;jsessionid=[^/?#]*/i, ''))?.url;
  if (!url || url.includes('#')) return url ?? target;
  const anchor = /#.+/.exec(target)?.[0] ?? '';
  const [path, query] = splitQuery(url);
  const churns = (pair: string): boolean => {
    const name = parameterName(pair);
    if (SESSION.test(pair) || [CACHE_BUSTER, REFERRAL, SIGNATURE].some((names) => names.test(name))) return true;
    return FILE_VERSION.test(name) && (isImage || FILE.test(path) || STAMP.test(pair));
  };
  const kept = query.split('&').filter((pair) => pair !== '' && !churns(pair));
  return (kept.length > 0 ? `${path}?${kept.join('&')}` : path) + anchor;
}

/** The first byte is the key to the others. Some Markdown renderers have first turned letters into entities, at random. */
function unscrambled(hex: string): string {
  const [key = 0, ...bytes] = Buffer.from(hex, 'hex');
  const address = Buffer.from(bytes.map((byte) => byte ^ key)).toString();
  return printable(address.replace(/&#(x[\da-f]+|\d+);/gi, (_, code) => String.fromCharCode(Number(`0${code}`))));
}

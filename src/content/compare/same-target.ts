import { parameterName, siteOf } from '../../model/url.js';
import type { Evidence } from './evidence.js';

/** A part of a URL that differs between two of them. A folder has no name. */
interface Moved {
  readonly name: string;
  readonly values: readonly string[];
}

const FORMAT = 'png|jpe?g|gif|webp|avif|jxl|svg';
const IMAGE_ENDING = new RegExp(`(?:@\\dx)?(?:\\.(?:${FORMAT}))+$`, 'i');
const IMAGE_FORMAT = new RegExp(`^(?:${FORMAT}|auto)$`, 'i');
const IMAGE_SIZE = /^(?:w|h|q|width|height|quality|dpr)$/i;
const FILE_ENDING = /\.(?!html?$|php$|aspx?$|jsp$)[a-z][a-z\d]{1,3}$/i;
const SIGNATURE_NAME = /sig(?!n[_-]?(?:in|up))|token|hmac|policy|credential|auth(?!or)|^(?:hash|md5)$/i;
const VALIDITY_NAME = /exp(?:$|ir)|valid|until|deadline|^(?:e|oe|s[etv]|sk[etv])$/i;
const INSTANT = /(?<![\da-f])[12]\d{9}(?:\d{3})?(?![\da-f])|\d{4}-?\d\d-?\d\dT\d\d/i;
/** A long run in which digits or capitals keep breaking in, as in a hash. */
const OPAQUE = /^(?=(?:.*?(?:\d[a-z]|[a-z][A-Z\d])){3})\S{16,}$/;

/** The name of what a target points at. Targets that may be one and the same share it. */
export function targetName(target: string): string {
  const [path = ''] = target.split(/[?#]/, 1);
  return path.slice(path.lastIndexOf('/') + 1).replace(IMAGE_ENDING, '');
}

/** Whether two URLs lead to the same thing: they differ only in a signature, an image's format or the site's own name. */
export function isSameTarget(before: string, after: string, { ownOrigins }: Evidence): boolean {
  // A scrambled link does not always hold its address.
  if ([before, after].includes('mailto:')) return [before, after].every((url) => url.startsWith('mailto:'));
  if (![before, after].every((url) => url.startsWith('https:') && URL.canParse(url))) return false;
  const [old, fresh] = [new URL(before), new URL(after)];
  const isImage = [old, fresh].every(({ pathname }) => IMAGE_ENDING.test(pathname));
  const isSameHost =
    old.origin === fresh.origin ||
    (ownOrigins.has(old.origin) && ownOrigins.has(fresh.origin)) ||
    (isImage && siteOf(before) === siteOf(after));
  if (!isSameHost || old.hash !== fresh.hash || targetName(before) !== targetName(after)) return false;
  if (!isImage && old.pathname.split('/').at(-1) !== fresh.pathname.split('/').at(-1)) return false;

  const moved = movedParts(old, fresh).filter(
    ({ name, values }) =>
      !(isImage && IMAGE_SIZE.test(name)) && !(name !== '' && values.every((value) => IMAGE_FORMAT.test(value))),
  );
  return moved.length === 0 || isSignedAgain(moved, FILE_ENDING.test(fresh.pathname));
}

/** A signature and its time limit move together, whatever a scheme calls them. */
function isSignedAgain(moved: readonly Moved[], namesFile: boolean): boolean {
  const isLimit = ({ name, values }: Moved): boolean =>
    VALIDITY_NAME.test(name) || values.every((value) => INSTANT.test(value));
  const isNamed = ({ name }: Moved): boolean => SIGNATURE_NAME.test(name);
  const isSignature = (part: Moved): boolean => isNamed(part) || part.values.every((value) => OPAQUE.test(value));
  const rest = moved.filter((part) => !isLimit(part));
  if (!rest.every(isSignature)) return false;
  if (rest.length === moved.length) return namesFile && rest.every(isNamed);
  // Where the path names no file, a folder or a second unreadable value may be the id of what is served.
  const mayBeId = moved.some(({ name }) => name === '') || (rest.length > 1 && !rest.every(isNamed));
  return (namesFile || !mayBeId) && moved.some(isSignature);
}

function movedParts(old: URL, fresh: URL): Moved[] {
  const partsOf = ({ pathname, search }: URL): Map<string, string> => {
    const parts = new Map(
      pathname
        .split('/')
        .slice(0, -1)
        .map((folder, depth) => [`/${depth}`, folder]),
    );
    for (const pair of search.slice(1).split('&').filter(Boolean)) {
      const name = parameterName(pair);
      parts.set(name, (parts.get(name) ?? '') + pair.slice(name.length + 1));
    }
    return parts;
  };
  const [before, after] = [partsOf(old), partsOf(fresh)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => before.get(key) !== after.get(key))
    .map((key) => ({
      name: key.startsWith('/') ? '' : key,
      values: [before.get(key), after.get(key)].filter((value) => value !== undefined),
    }));
}

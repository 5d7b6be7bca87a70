import { normalEscapes, withoutScheme } from '../model/url.js';

/**
 * Whether a URL matches a pattern, in which `*` stands for any characters, slashes included.
 * The pattern may spell the whole URL, the URL without its scheme, or only what follows the host.
 * The query may be left out, and `/docs/*` matches `/docs` too.
 */
export function matchesGlob(url: string, pattern: string): boolean {
  const afterScheme = withoutScheme(url);
  const subjects = [url, afterScheme, afterScheme.slice(afterScheme.indexOf('/'))];
  // A URL holds other scripts percent-encoded, while people type them plain.
  const encoded = normalEscapes(pattern).replace(/[^!-~]+/gu, (plain) =>
    Buffer.from(plain).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
  const forms = [encoded, `${encoded}?*`, encoded.replace(/\/\*+$/, '')];
  return forms.some((form) => subjects.some((subject) => matchesPieces(subject, form.split('*'))));
}

/** Taking each piece at its earliest place is enough, so nothing backtracks. */
export function matchesPieces(subject: string, pieces: readonly string[]): boolean {
  const [first = '', ...middle] = pieces;
  const last = middle.pop();
  if (last === undefined) return subject === first;
  if (!subject.startsWith(first)) return false;
  let position = first.length;
  for (const piece of middle) {
    const found = subject.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return subject.length - last.length >= position && subject.endsWith(last);
}

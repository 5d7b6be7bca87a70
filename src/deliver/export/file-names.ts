import { createHash } from 'node:crypto';
import { percentDecoded } from '../../model/url.js';

const MOST_FOLDERS = 6;
const LONGEST_NAME = 60;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/;

/**
 * The parts of a page's path within a Markdown export, safe on every file system.
 * A name that loses part of its URL ends in a hash of it, so no two pages share a file, even if case is ignored.
 */
export function fileNameOf(url: string): string[] {
  const { protocol, hostname, port, pathname, search, hash, username } = new URL(url);
  const site = `${safeName(hostname)}${protocol === 'http:' ? `+http${port}` : port && `+${port}`}`;
  const spelt = pathname.slice(1).split('/');
  const route = hash.replace(/^#!?\/?/, '');
  const steps = [...spelt.slice(0, route && spelt.at(-1) === '' ? -1 : undefined), ...(route ? route.split('/') : [])];
  const folders = steps.slice(0, -1).slice(0, MOST_FOLDERS).map(safeName);
  const name = safeName(`${steps.at(-1) || 'index'}${search}`);
  const isExact =
    !/[?#]/.test(url) &&
    username === '' &&
    safeName(hostname) === hostname &&
    spelt.at(-1) !== 'index' &&
    [...folders, name].join('/') === pathname.slice(1).replace(/(?<=^|\/)$/, 'index');
  const mark = isExact ? '' : `~${createHash('sha256').update(url).digest('hex').slice(0, 12)}`;
  return [site, ...folders, `${name}${mark}.md`];
}

/** The result never ends in `.md`, so a folder cannot collide with a page's file. */
function safeName(spelt: string): string {
  const plain = percentDecoded(spelt).normalize('NFC').toLowerCase();
  const letters = [...plain.replace(/[^\p{L}\p{N}_.-]+/gu, '-')];
  const name = letters
    .slice(0, letters.every((letter) => letter <= '~') ? LONGEST_NAME : LONGEST_NAME / 2)
    .join('')
    .replace(/^[.-]+|[.-]+$/g, '')
    .replace(/\.md$/, '-md');
  return name === '' || RESERVED_ON_WINDOWS.test(name) ? `_${name}` : name;
}

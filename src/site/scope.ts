import type { ScopeName } from '../model/choices.js';
import type { Settings } from '../model/settings.js';
import { hostOf, siteOf, withoutQueries, withoutScheme } from '../model/url.js';
import { matchesGlob } from './glob.js';

/** The file of a page or a listing. Any other dot is a part of a name, as in `next.js` or `socket.io`. */
const FILE = /\/([^/#]*\.([sx]?html?|php\d?|aspx?|jspx?|cfm|cgi|do|action|mdx?|txt|xml|rss|atom|gz))?$/i;

/** The folder that a seed stands for: `/docs` and `/docs/index.html` both stand for `/docs/`. */
export function folderOf(url: string): string {
  const path = withoutQueries(withoutScheme(url)).replace(/#!?\/?$/, '');
  return `${path.replace(FILE, '')}/`;
}

/** Each folder that holds a URL, the URL itself taken as one. */
function foldersAbove(url: string): string[] {
  const path = `${withoutQueries(withoutScheme(url))}/`;
  const folders: string[] = [];
  for (let end = 0; end < path.length; end++)
    if (path[end] === '/' || path[end] === '#') folders.push(`${path.slice(0, end)}/`);
  return folders;
}

/** A URL is in scope when one of its keys is a seed's key. */
const KEYS: Record<ScopeName, { ofSeed(url: string): string; ofPage(url: string): string[] }> = {
  page: { ofSeed: (url) => url, ofPage: (url) => [url] },
  prefix: { ofSeed: folderOf, ofPage: foldersAbove },
  host: { ofSeed: hostOf, ofPage: (url) => [hostOf(url)] },
  domain: { ofSeed: siteOf, ofPage: (url) => [siteOf(url)] },
  any: { ofSeed: () => '', ofPage: () => [''] },
};

export type Refusal = 'out-of-scope' | 'excluded' | 'too-deep';

/** Which URLs belong to a watch. Seeds always do. */
export class Scope {
  readonly #seeds = new Set<string>();
  readonly #keys = new Set<string>();
  readonly #sites = new Set<string>();

  constructor(private readonly settings: Pick<Settings, 'scope' | 'include' | 'exclude' | 'maxDepth'>) {}

  /** Returns whether that widened the scope. */
  addSeed(url: string): boolean {
    const before = this.#keys.size;
    this.#seeds.add(url);
    this.#sites.add(siteOf(url));
    return this.#keys.add(KEYS[this.settings.scope].ofSeed(url)).size > before;
  }

  get limitsDepth(): boolean {
    return this.settings.maxDepth < Infinity;
  }

  get seedCount(): number {
    return this.#seeds.size;
  }

  isSeed(url: string): boolean {
    return this.#seeds.has(url);
  }

  isOnSeedSite(url: string): boolean {
    return this.#sites.has(siteOf(url));
  }

  /** Why a URL at that depth is left out, if it is. */
  refusal(url: string, depth: number): Refusal | undefined {
    if (this.#seeds.has(url)) return undefined;
    const { scope, maxDepth } = this.settings;
    if (!KEYS[scope].ofPage(url).some((key) => this.#keys.has(key))) return 'out-of-scope';
    if (this.excludes(url)) return 'excluded';
    return depth > maxDepth ? 'too-deep' : undefined;
  }

  /** Whether the patterns leave a URL out. */
  excludes(url: string): boolean {
    const { include, exclude } = this.settings;
    const matches = (pattern: string): boolean => matchesGlob(url, pattern);
    return !this.#seeds.has(url) && (exclude.some(matches) || (include.length > 0 && !include.some(matches)));
  }
}

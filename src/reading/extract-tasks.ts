import { roughShapeOf } from '../content/compare/churn/find.js';
import { MASK } from '../content/compare/churn/phrase.js';
import { viewOf } from '../content/compare/view.js';
import { extract } from '../content/extract.js';
import type { Extraction, ReadPage } from '../content/extraction.js';
import { extractorKey } from '../content/extractor-key.js';
import { softErrorOf } from '../content/soft-error.js';
import { findAll } from '../content/tree.js';
import type { Content } from '../model/block.js';
import { hashOf } from '../model/hash.js';
import type { PageRules } from '../model/rules.js';
import { type Snapshot, withoutBody } from '../model/snapshot.js';
import { addressOf } from '../model/url.js';
import { canonicalOf, stemOf } from '../site/aliases.js';
import { pack } from '../store/packing.js';

export type { Extraction };

/** The snapshot comes as JSON, which crosses between threads faster than its tree does. */
export function extractPage({ url, json, rules }: { url: string; json: string; rules: PageRules }): Extraction {
  return extractionOf(url, JSON.parse(json) as Snapshot, rules);
}

/** Extracts a page for a load to carry. A task that makes a snapshot can call this on its own thread. */
export function readPage(snapshot: Snapshot, rules: PageRules): ReadPage {
  const url = addressOf(snapshot.url)?.url ?? snapshot.url;
  return { snapshot: withoutBody(snapshot), extraction: extractionOf(url, { ...snapshot, links: [] }, rules) };
}

function extractionOf(url: string, snapshot: Snapshot, rules: PageRules): Extraction {
  const content = extract(snapshot, rules);
  return {
    content,
    packedContent: pack(content),
    rules,
    extractor: extractorKey(rules),
    softError: softErrorOf(content, snapshot),
    packedSnapshot: pack(snapshot),
    fingerprint:
      snapshot.file?.hash ?? fingerprintOf(url, content, canonicalOf(url, snapshot) ?? documentOfPart(url, snapshot)),
  };
}

/**
 * The document of a route that its own content links to, as an operation's heading does in Swagger UI. Such a route may
 * only open a part of the document. Since folds are read open, it then has the same content, and is a duplicate.
 */
function documentOfPart(url: string, { body }: Snapshot): string | undefined {
  if (!url.includes('#')) return undefined;
  // All spellings of a route must get one answer. A link with a query in its route is only an anchor, as docsify's are.
  const isOwnRoute = (target: string): boolean => !/#.*\?/.test(target) && stemOf(target) === stemOf(url);
  const ownLinks = findAll(
    body,
    ({ tag, attrs }) => tag === 'a' && isOwnRoute(addressOf(attrs?.href ?? '')?.url ?? ''),
    ({ tag }) => /^(nav|aside|footer)$/.test(tag),
  );
  return ownLinks.length > 0 ? url.split('#', 1)[0] : undefined;
}

/** Equal for two URLs that are one page. Null for a page without content, which proves nothing. */
function fingerprintOf(url: string, { title, blocks, margins = [] }: Content, canonical = url): string | null {
  const stem = stemOf(canonical);
  // A page's links to itself and its routes follow the spelling that it was loaded by, so they are left out.
  const leadsAway = (target: string): boolean =>
    ![stem, stemOf(url)].includes(stemOf(addressOf(target)?.url ?? target)) &&
    stemOf(target.split('#', 1)[0] as string) !== stem;
  // Template candidates count by their hashes, which stay the same once the site's template is learned.
  const own = blocks.flatMap((block) => (block.margin ? [] : { ...block, targets: block.targets?.filter(leadsAway) }));
  const shapes = viewOf({ title, blocks: own }).entries.map(roughShapeOf);
  const keys = [...shapes.filter((shape) => shape !== MASK), ...margins.map(({ hash }) => hash)];
  return keys.length === 0 ? null : hashOf([stem, ...keys].join(' '));
}

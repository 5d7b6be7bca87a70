import { viewOf } from '../content/compare/view.js';
import type { Content } from '../model/block.js';
import { hashOf } from '../model/hash.js';
import type { Snapshot } from '../model/snapshot.js';
import { addressOf, siteOf } from '../model/url.js';
import { stemOf } from '../site/aliases.js';

/** What a page's `rel=canonical` names, if that is on its own site. */
export function canonicalOf(url: string, { canonical }: Pick<Snapshot, 'canonical'>): string | undefined {
  const named = addressOf(canonical ?? '')?.url;
  return named && siteOf(named) === siteOf(url) ? named : undefined;
}

/** Equal for two URLs that are one page. Null for a page without content, which proves nothing. */
export function fingerprintOf(url: string, { title, blocks, margins = [] }: Content, canonical = url): string | null {
  const stem = stemOf(canonical);
  // A page's links to itself follow the spelling that it was loaded by, so they are left out.
  const leadsAway = (target: string): boolean =>
    ![stem, stemOf(url)].includes(stemOf(addressOf(target)?.url ?? target));
  // Template candidates count by their hashes, which stay the same once the site's template is learned.
  const own = blocks.flatMap((block) => (block.margin ? [] : { ...block, targets: block.targets?.filter(leadsAway) }));
  const keys = [...viewOf({ title, blocks: own }).entries.map(({ key }) => key), ...margins.map(({ hash }) => hash)];
  return keys.length === 0 ? null : hashOf([stem, ...keys].join(' '));
}

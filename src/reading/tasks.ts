import { diffContents } from '../content/compare/diff.js';
import { rejudgedKeys } from '../content/compare/rejudged.js';
import { type View, viewOf } from '../content/compare/view.js';
import { type Weighing, weigh } from '../content/compare/weigh.js';
import { extract } from '../content/extract.js';
import { extractorKey } from '../content/extractor-key.js';
import { softErrorOf } from '../content/soft-error.js';
import { pageHash } from '../content/tree.js';
import type { Content } from '../model/block.js';
import type { Diff } from '../model/change.js';
import { hashOf } from '../model/hash.js';
import type { PageRules } from '../model/rules.js';
import type { Snapshot } from '../model/snapshot.js';
import { addressOf } from '../model/url.js';
import { canonicalOf, stemOf } from '../site/aliases.js';
import { pack, unpack } from '../store/packing.js';
import type { ExtractedContent, Landing } from '../visit/results.js';

// The work that runs on the pool's threads. Each task is a pure function of plain data.

export type Extraction = Omit<ExtractedContent, keyof Landing | 'kind' | 'snapshot'>;

/** The snapshot comes as JSON, which crosses between threads faster than its tree does. */
export function extractPage({ url, json, rules }: { url: string; json: string; rules: PageRules }): Extraction {
  const snapshot = JSON.parse(json) as Snapshot;
  const content = extract(snapshot, rules);
  return {
    content,
    extractor: extractorKey(rules),
    softError: softErrorOf(content, snapshot),
    packedSnapshot: pack(snapshot),
    pageHash: pageHash(snapshot.body),
    fingerprint: fingerprintOf(url, content, canonicalOf(url, snapshot)),
  };
}

/** Equal for two URLs that are one page. Null for a page without content, which proves nothing. */
function fingerprintOf(url: string, { title, blocks, margins = [] }: Content, canonical = url): string | null {
  const stem = stemOf(canonical);
  // A page's links to itself follow the spelling that it was loaded by, so they are left out.
  const leadsAway = (target: string): boolean =>
    ![stem, stemOf(url)].includes(stemOf(addressOf(target)?.url ?? target));
  // Template candidates count by their hashes, which stay the same once the site's template is learned.
  const own = blocks.flatMap((block) => (block.margin ? [] : { ...block, targets: block.targets?.filter(leadsAway) }));
  const keys = [...viewOf({ title, blocks: own }).entries.map(({ key }) => key), ...margins.map(({ hash }) => hash)];
  return keys.length === 0 ? null : hashOf([stem, ...keys].join(' '));
}

interface LoadsToWeigh {
  readonly rules: PageRules;
  readonly stored: Content;
  readonly loads: readonly Content[];
  /** The version before the stored one. */
  readonly earlier?: Content | undefined;
  readonly unsteady?: readonly string[];
  /** Packed: the stored version's, then the last load's. */
  readonly snapshots?: readonly [Uint8Array, Uint8Array];
}

/** `hasSetAside` is true if blocks were left out which both snapshots show, but only one counts as content. */
type Weighed = (Weighing | { readonly verdict: 'emptied' }) & { readonly hasSetAside?: true };

export function weighLoads({ rules, stored, loads, earlier, unsteady = [], snapshots }: LoadsToWeigh): Weighed {
  const weighWithout = (keys?: ReadonlySet<string>): { weighing: Weighing; before: View; after: View } => {
    const view = (content: Content): View => viewOf(content, rules.ignoreText, keys);
    const [before, views] = [view(stored), loads.map(view)];
    const weighing = weigh({ ...rules, stored: before, earlier: () => earlier && view(earlier), unsteady }, views);
    return { weighing, before, after: views.at(-1) as View };
  };
  const whole = weighWithout();
  if (whole.weighing.verdict === 'same' || !snapshots) return whole.weighing;
  const setAside = rejudgedKeys(
    { view: whole.before, snapshot: unpack(snapshots[0]) },
    { view: whole.after, snapshot: unpack(snapshots[1]) },
    rules.ignoreText,
  );
  if (setAside.size === 0) return whole.weighing;
  const { weighing, before, after } = weighWithout(setAside);
  // All that is left of the page is what used to stand around its content.
  if (after.entries.length === 0 && before.entries.length > 0) return { verdict: 'emptied' };
  return { ...weighing, hasSetAside: true };
}

export function diff({ before, after }: { before: Content; after: Content }): Diff {
  return diffContents(before, after);
}

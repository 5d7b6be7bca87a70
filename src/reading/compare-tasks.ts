import { diffContents } from '../content/compare/diff.js';
import { evidenceIn, NO_EVIDENCE } from '../content/compare/evidence.js';
import { ignoredRegions, sampleOf } from '../content/compare/ignored.js';
import { rejudgedKeys } from '../content/compare/rejudged.js';
import { type View, viewOf } from '../content/compare/view.js';
import { type Known, type Weighing, weigh } from '../content/compare/weigh.js';
import type { Content } from '../model/block.js';
import type { Diff, Noise } from '../model/change.js';
import type { PageRules } from '../model/rules.js';
import type { Snapshot } from '../model/snapshot.js';
import { unpack } from '../store/packing.js';

interface LoadsToWeigh {
  readonly rules: PageRules;
  readonly stored: Content;
  readonly loads: readonly Content[];
  /** The version before the stored one. */
  readonly earlier?: Content | undefined;
  readonly noise?: Noise;
  readonly vouched?: Known['vouched'];
  /** Packed: the stored version's, then the last load's. */
  readonly snapshots?: readonly [Uint8Array, Uint8Array];
}

type Views = Pick<Known, 'stored' | 'earlier'> & { readonly loads: readonly View[] };

/** `hasSetAside` is true if blocks were left out which both snapshots show, but only one counts as content. */
type Weighed = (Weighing | { readonly verdict: 'emptied' }) & { readonly hasSetAside?: true };

export function weighLoads({ rules, stored, loads, earlier, noise, vouched, snapshots }: LoadsToWeigh): Weighed {
  const { unsteady = [], counters = [] } = noise ?? {};
  const viewsWithout = (keys?: ReadonlySet<string>): Views => {
    const view = (content: Content): View => viewOf(content, rules.ignoreText, keys);
    return { stored: view(stored), loads: loads.map(view), earlier: () => earlier && view(earlier) };
  };
  const weighBy = (views: Views, inMarkup = {}): Weighing => {
    const evidence = { ...NO_EVIDENCE, ...inMarkup, counters: new Set(counters) };
    const weighing = weigh({ ...rules, ...views, unsteady, evidence, vouched }, views.loads);
    return weighing.verdict === 'unsure' ? weighing : { ...weighing, passedOver: sampleOf(weighing.passedOver) };
  };
  const whole = viewsWithout();
  const byBlocks = weighBy(whole);
  if (byBlocks.verdict === 'same' || !snapshots) return byBlocks;

  // The snapshots are unpacked only for a page whose blocks alone would make it a change.
  const before = { view: whole.stored, snapshot: unpack<Snapshot>(snapshots[0]) };
  const after = { view: whole.loads.at(-1) as View, snapshot: unpack<Snapshot>(snapshots[1]) };
  const setAside = rejudgedKeys(before, after, rules.ignoreText);
  const rest = setAside.size === 0 ? whole : viewsWithout(setAside);
  const weighing = weighBy(rest, evidenceIn([before.snapshot, after.snapshot]));
  if (setAside.size === 0) return weighing;
  // All that is left of the page is what used to stand around its content.
  if (rest.loads.at(-1)?.entries.length === 0 && rest.stored.entries.length > 0) return { verdict: 'emptied' };
  if (weighing.verdict === 'unsure') return weighing;
  const passedOver = sampleOf([...ignoredRegions(before.view, after.view, setAside), ...weighing.passedOver]);
  return { ...weighing, passedOver, hasSetAside: true };
}

export function diff({ before, after }: { before: Content; after: Content }): Diff {
  return diffContents(before, after);
}

import { diffContents } from '../content/compare/diff.js';
import { rejudgedKeys } from '../content/compare/rejudged.js';
import { type View, viewOf } from '../content/compare/view.js';
import { type Weighing, weigh } from '../content/compare/weigh.js';
import type { Content } from '../model/block.js';
import type { Diff } from '../model/change.js';
import type { PageRules } from '../model/rules.js';
import { unpack } from '../store/packing.js';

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

import { capturedLike } from '../content/like-captured.js';
import { lostRules, type Reading } from '../content/rules/lost-rules.js';
import { keepsBaseline } from '../content/rules/rereading.js';
import type { Content } from '../model/block.js';
import type { LostRule, PageRules } from '../model/rules.js';
import { deltaOf, patched, type Revision } from '../store/deltas.js';
import { pack, packJson, unpack, unpackJson } from '../store/packing.js';

// The tasks that keep a page's history. Snapshots come and go packed.

export function deltaBetween({ base, target }: { base: Uint8Array; target: Uint8Array }): Uint8Array {
  return deltaOf(unpackJson(base), unpackJson(target));
}

/** The last seen snapshot, if new rules are to start from it and not from the baseline. */
export function nextBaseline(input: {
  baseline: Uint8Array;
  lastSeen: Uint8Array;
  rules: PageRules;
}): Uint8Array | undefined {
  const baseline = unpackJson(input.baseline);
  const lastSeen = patched(baseline, input.lastSeen);
  return keepsBaseline(JSON.parse(baseline), JSON.parse(lastSeen), input.rules) ? undefined : packJson(lastSeen);
}

interface Rebase {
  readonly baseline: Uint8Array;
  /** Undefined if it is the baseline. */
  readonly original: Revision | undefined;
  /** The next baseline. Without one, the result is whole. */
  readonly onto: Uint8Array | undefined;
}

/** A version's own snapshot, as it is stored once the baseline has been replaced. */
export function rebase({ baseline, original, onto }: Rebase): Revision {
  const json = original ? patched(unpackJson(baseline), original.data) : unpackJson(baseline);
  return onto ? { isDelta: 1, data: deltaOf(unpackJson(onto), json) } : { isDelta: 0, data: packJson(json) };
}

export function narrow({ older, snapshot }: { older: Uint8Array; snapshot: Uint8Array }): Uint8Array {
  return pack(capturedLike(unpack(older), unpack(snapshot)));
}

interface Packed {
  readonly packedSnapshot: Uint8Array;
  readonly content: Content;
}

interface RuleCheck {
  readonly rules: PageRules;
  readonly before: Packed;
  readonly after: Packed;
  readonly known: readonly LostRule[];
}

export function checkRules({ rules, before, after, known }: RuleCheck): LostRule[] {
  const read = ({ packedSnapshot, content }: Packed): Reading => ({ snapshot: unpack(packedSnapshot), content });
  return lostRules(rules, read(before), read(after), known);
}

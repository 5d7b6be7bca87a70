import type { Diff } from './change.js';
import { LIMITS } from './limits.js';

/** A diff for a message or an answer. Hunks past the limit are all left out, and each list of items or facts is cut short. */
export function abridgedDiff(diff: Diff): Diff {
  const { hunks, items, facts } = diff;
  const firstOf = <Member>(members: readonly Member[]): readonly Member[] => {
    let room: number = LIMITS.notifiedDiffCharacters;
    const end = members.findIndex((member) => {
      room -= JSON.stringify(member).length;
      return room < 0;
    });
    return end < 0 ? members : members.slice(0, end);
  };
  return {
    ...diff,
    hunks: JSON.stringify(hunks).length > LIMITS.notifiedDiffCharacters ? [] : hunks,
    items: items && {
      added: firstOf(items.added),
      removed: firstOf(items.removed),
      changed: firstOf(items.changed),
      ...(items.displaced && { displaced: firstOf(items.displaced) }),
    },
    facts: firstOf(facts),
  };
}

import type { IgnoreReason } from '../../model/change.js';
import { excuseFor, type Side } from './churn/excuse.js';
import { phrasesIn } from './churn/find.js';
import type { Range } from './churn/phrase.js';
import type { Evidence } from './evidence.js';
import { isSameTarget, targetName } from './same-target.js';
import { targetKey } from './targets.js';
import type { Entry } from './view.js';
import { phraseOf, targetWordsOf, type Word, wordsOf } from './words.js';

/** Words that are aligned and excused as one: a phrase, a target, or any other single word. */
export interface Unit {
  /** Equal for units that may differ only by churn. */
  readonly shape: string;
  readonly words: readonly Word[];
  readonly entry: Entry;
}

/** How one aspect of entries is compared: their text, or their targets. */
export interface Aspect {
  /** Each of the `shared` ranges is known not to differ, and may be taken as one word. */
  unitsOf(entry: Entry, shared?: readonly Range[]): Unit[];
  /** Why it is no edit that some units took the place of others. */
  excuse(removed: readonly Unit[], added: readonly Unit[], evidence: Evidence): IgnoreReason | undefined;
}

export const TEXT: Aspect = {
  unitsOf(entry, shared = []) {
    const units: (Unit & { words: Word[] })[] = [];
    for (const word of wordsOf(entry, phrasesIn(entry), shared)) {
      const last = units.at(-1);
      if (word.phrase && word.phrase === last?.words[0]?.phrase) last.words.push(word);
      else units.push({ shape: word.phrase ? `\n${word.phrase.kind}` : word.key, words: [word], entry });
    }
    return units;
  },
  excuse: (removed, added, evidence) => excuseFor(sideOf(removed), sideOf(added), evidence),
};

export const TARGETS: Aspect = {
  unitsOf: (entry) => entry.targets.map((url) => ({ shape: targetName(url), words: targetWordsOf(url), entry })),
  excuse(removed, added, evidence) {
    if (removed.length !== 1 || added.length !== 1) return undefined;
    return isSameTarget(targetKey(textOfUnits(removed)), targetKey(textOfUnits(added)), evidence)
      ? 'target'
      : undefined;
  },
};

export function textOfUnits(units: readonly Unit[]): string {
  return phraseOf(units.flatMap(({ words }) => words));
}

function sideOf(units: readonly Unit[]): Side {
  const sightings = units.flatMap(({ words: [word], entry }) => (word?.phrase ? { phrase: word.phrase, entry } : []));
  return { text: textOfUnits(units), sightings: sightings.length === units.length ? sightings : undefined };
}

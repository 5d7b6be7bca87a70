// Edits one text of a page at a time, to see whether the edit is kept and whether other verdicts stay as they were.
import { findRegions } from '../../dist/content/regions/regions.js';
import { NO_RULES } from '../../dist/model/rules.js';
import { wordsOf } from './content-scores.js';

const TRIALS = 10;
const SHORTEST = 3;
const EDITS = [
  (text) => text.replace(/\p{L}+(?=\P{L}*$)/u, 'quokka'),
  (text) => `${text} The keepers work the locks by hand, from dawn until dusk.`,
];

/** Every visible text, and whether it is content. */
function textsOf(snapshot) {
  const dropped = new Set();
  return findRegions(snapshot, NO_RULES).outline.parts.flatMap((part) => {
    if (part.verdict || dropped.has(part.parent)) dropped.add(part);
    const nodes = part.size > 0 ? (part.element.children ?? []) : [];
    return nodes.flatMap((text, index) =>
      typeof text === 'string' && text.trim() ? [{ nodes, index, text, isKept: !dropped.has(part) }] : [],
    );
  });
}

/**
 * Edits texts that are spread evenly over the page's gold text, with a word changed or a sentence added in turn.
 * A template writes an edit `everywhere` that it shows the text, as in its layouts for phones and for desktops.
 */
export function editTrials({ snapshot, text: gold }, everywhere) {
  const texts = textsOf(snapshot);
  const wording = (text) => ` ${wordsOf(text).join(' ')} `;
  const goldWording = wording(gold);
  const wanted = texts.filter(({ text }) => wordsOf(text).length >= SHORTEST && goldWording.includes(wording(text)));
  const step = Math.max(1, wanted.length / TRIALS);
  return Array.from({ length: Math.min(TRIALS, wanted.length) }, (_, trial) => {
    const target = wanted[Math.floor((trial + 0.5) * step)];
    const isEdited = (one) => one === target || (everywhere && one.text.trim() === target.text.trim());
    const targets = texts.filter(isEdited);
    for (const { nodes, index, text } of targets) nodes[index] = EDITS[trial % EDITS.length](text);
    const edited = textsOf(snapshot);
    for (const { nodes, index, text } of targets) nodes[index] = text;
    return {
      isSeen: texts.some((one, index) => isEdited(one) && edited[index].isKept),
      flipped: texts.filter((one, index) => !isEdited(one) && one.isKept !== edited[index].isKept),
    };
  });
}

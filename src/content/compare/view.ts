import { type Block, type CardGroup, type Content, keepBlocks } from '../../model/block.js';
import { CHURN, MASK, maskCounters } from './churn.js';
import { maskIgnored } from './ignored-text.js';
import { steadyTarget, targetKey } from './targets.js';

/** A block as it is compared: its text and its link targets, without markup. */
export interface Entry {
  readonly kind: Block['kind'];
  readonly text: string;
  readonly targets: readonly string[];
  /** Equal for entries that differ only by churn. */
  readonly key: string;
}

/** Content as it is compared. */
export interface View {
  readonly entries: readonly Entry[];
  readonly decks: readonly CardGroup[];
}

export function viewOf(content: Content, ignoreText: readonly string[] = [], keysLeftOut?: ReadonlySet<string>): View {
  const texts = maskCounters(content.blocks, maskIgnored(content.blocks.map(comparedText), ignoreText));
  const all = content.blocks.map(({ kind, markdown, targets: written = [] }, index): Entry => {
    const text = texts[index] ?? '';
    // Ignoring a whole block ignores its links too.
    const targets =
      text === MASK
        ? []
        : written.map((target) => steadyTarget(target, written.length === 1 && markdown.includes('![')));
    const words = kind === 'code' ? text : text.replaceAll('\n', ' ').replace(CHURN, MASK);
    return { kind, text, targets, key: [words, ...targets.map(targetKey)].join(' ') };
  });
  const isCompared = ({ key }: Entry): boolean => key !== '' && key !== MASK && !keysLeftOut?.has(key);
  const { decks = [] } = keepBlocks(content, (_, index) => isCompared(all[index] as Entry));
  return { entries: all.filter(isCompared), decks };
}

/** A block's text with its `~~` marks, since striking out a price changes its meaning. */
function comparedText({ kind, text, markdown }: Block): string {
  if (kind === 'code' || !markdown.includes('~~')) return text;
  let [saying, rest] = ['', text];
  for (const [, marked = ''] of markdown.matchAll(/~~([^~]+)~~/g)) {
    const struck = marked.replace(/\\(.)|[*`]/g, '$1');
    const at = rest.indexOf(struck);
    if (at < 0) continue;
    saying += `${rest.slice(0, at)}~~${struck}~~`;
    rest = rest.slice(at + struck.length);
  }
  return saying + rest;
}

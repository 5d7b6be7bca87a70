import { type Block, type CardGroup, type Content, keepBlocks } from '../../model/block.js';
import { hashOf } from '../../model/hash.js';
import { PRICE } from '../phrases.js';
import { figureIn } from './churn/figures.js';
import { labelledCounts } from './churn/hints.js';
import { type CountPhrase, MASK, masked, type Range } from './churn/phrase.js';
import { ignoredRanges } from './ignored-text.js';
import { steadyTarget, targetKey } from './targets.js';

/** A block as it is compared: its text and its link targets, without markup. */
export interface Entry {
  /** The block's index in its content. */
  readonly block: number;
  readonly kind: Block['kind'];
  readonly text: string;
  /** Without tracking and cache-busting parameters. */
  readonly targets: readonly string[];
  /** The same targets, as the page has them. */
  readonly writtenTargets: readonly string[];
  /** Equal for entries that differ only in ignored text and in those parameters. */
  readonly key: string;
  /** The parts of the text that rules ignore. */
  readonly ignored: readonly Range[];
  /** A figure that another block labels as views. */
  readonly count?: CountPhrase | undefined;
  /** Such a figure on this page is not round, so its column counts something. */
  readonly isAmongCounts: boolean;
  readonly isNearPrice: boolean;
  readonly isData?: true | undefined;
}

/** Content as it is compared. */
export interface View {
  readonly content: Content;
  readonly entries: readonly Entry[];
  readonly decks: readonly CardGroup[];
  /** All that rules ignore, in order. */
  readonly ignoredTexts: readonly string[];
}

/** A plan's price is seldom more blocks away from its quotas. */
const PRICE_REACH = 8;

export function viewOf(content: Content, ignoreText: readonly string[] = [], keysLeftOut?: ReadonlySet<string>): View {
  const all = entriesOf(content.blocks, ignoreText);
  const isCompared = ({ key }: Entry): boolean => key !== '' && key !== MASK && !keysLeftOut?.has(key);
  const { decks = [] } = keepBlocks(content, (_, index) => isCompared(all[index] as Entry));
  const ignoredTexts = all.flatMap(({ text, ignored }) => ignored.map(({ start, end }) => text.slice(start, end)));
  return { content, entries: all.filter(isCompared), decks, ignoredTexts };
}

/** Names an entry in what is stored about a page's noise. */
export function hashOfEntry(entry: Pick<Entry, 'key'> | undefined): string {
  return hashOf(entry?.key ?? '').slice(0, 8);
}

function entriesOf(blocks: readonly Block[], ignoreText: readonly string[]): Entry[] {
  const texts = blocks.map(comparedText);
  const ranges = ignoredRanges(texts, ignoreText);
  const counts = labelledCounts(blocks.map(({ kind }, index) => ({ kind, text: texts[index] ?? '' })));
  const hasCounts = counts.some(
    (count, at) => count && !figureIn(texts[at]?.slice(count.start, count.end) ?? '').isRound,
  );
  const prices = texts.map((text) => PRICE.test(text));
  return blocks.map(({ kind, markdown, targets: all = [], isData }, index): Entry => {
    const [text = '', ignored = [], count] = [texts[index], ranges[index], counts[index]];
    const shown = masked(text, ignored);
    // Ignoring a whole block ignores its links too.
    const writtenTargets = shown === MASK ? [] : all;
    const targets = writtenTargets.map((target) => steadyTarget(target, all.length === 1 && markdown.includes('![')));
    const key = [kind === 'code' ? shown : shown.replaceAll('\n', ' '), ...targets.map(targetKey)].join(' ');
    const isNearPrice = prices.slice(Math.max(index - PRICE_REACH, 0), index + PRICE_REACH + 1).includes(true);
    const isAmongCounts = hasCounts && count !== undefined && !prices[index];
    return {
      block: index,
      kind,
      text,
      targets,
      writtenTargets,
      key,
      ignored,
      count,
      isAmongCounts,
      isNearPrice,
      isData,
    };
  });
}

/** A block's text with its `~~` marks, since striking out a price changes its meaning. */
export function comparedText({ kind, text, markdown }: Block): string {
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

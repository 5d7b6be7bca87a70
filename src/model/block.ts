import type { StructuredData } from './fact.js';

/** The unit of content that versions are compared by. It is stored, so fields may be added but never renamed. */
export interface Block {
  readonly kind: 'heading' | 'paragraph' | 'item' | 'row' | 'code' | 'rule';
  readonly markdown: string;
  readonly text: string;
  /** Where its links and images point. */
  readonly targets?: readonly string[];
  /** Follows the block before it without a blank line, as the rows of one table do. */
  readonly tight?: true;
  /** What the blank line before it holds, if that line is inside a quote. */
  readonly gap?: string;
  /** On a heading: the fragment that leads to it, without `#` and not percent-encoded. It is never compared. */
  readonly anchor?: string;
  /** The `place` of the template candidate that holds it. */
  readonly margin?: string;
  /** It comes from a data file, so no count or time in it is churn. */
  readonly isData?: true;
}

/** A region beside the page's main text. It counts as content unless the site repeats it on other pages. */
export interface TemplateCandidate {
  /** Its position in the page. It uses no class names, so that it survives a redesign. */
  readonly place: string;
  /** A hash of its text. */
  readonly hash: string;
  /** It belongs to the site's template, and its blocks are left out. */
  readonly isTemplate?: true;
}

/** Blocks `[cuts[0], cuts[1])`, `[cuts[1], cuts[2])` and so on are cards, whose order does not matter. */
export type CardGroup = readonly number[];

/** Cut in the same way: siblings with the same structure, in any order, which may be a list's items. */
export type SiblingRun = readonly number[];

/** A page's content region. */
export interface Content {
  readonly title: string;
  readonly blocks: readonly Block[];
  /** A group nested in a card is listed before the group of that card. */
  readonly decks?: readonly CardGroup[];
  readonly margins?: readonly TemplateCandidate[];
  /** The first release stored neither of these two. */
  readonly runs?: readonly SiblingRun[];
  readonly data?: StructuredData;
}

export function keepBlocks(content: Content, isKept: (block: Block, index: number) => boolean): Content {
  const blocks: Block[] = [];
  const keptBefore = content.blocks.map((block, index) =>
    isKept(block, index) ? blocks.push(block) - 1 : blocks.length,
  );
  if (blocks.length === content.blocks.length) return content;
  const moved = (cuts: readonly number[]): number[] => cuts.map((cut) => keptBefore[cut] ?? blocks.length);
  return { ...content, blocks, decks: content.decks?.map(moved), runs: content.runs?.map(moved) };
}

export function markdownOf(blocks: readonly Block[]): string {
  const separator = ({ tight, gap = '' }: Block): string => (tight ? '\n' : `\n${gap}\n`);
  return blocks.map((block, index) => (index === 0 ? '' : separator(block)) + block.markdown).join('');
}

/** The first heading outside the regions that may be the site's template. */
export function headlineOf(blocks: readonly Block[]): string | undefined {
  return blocks.find(({ kind, margin }) => kind === 'heading' && !margin)?.text;
}

export function textOf(blocks: readonly Block[]): string {
  return blocks
    .map((block) => block.text)
    .filter((text) => text !== '')
    .join('\n');
}

/** The text outside the regions that may be the site's template. */
export function ownText({ blocks }: Content): string {
  return textOf(blocks.filter(({ margin }) => !margin));
}

export type Size = [characters: number, images: number];

export function sizeOf(blocks: readonly Block[]): Size {
  return [
    blocks.reduce((sum, { text }) => sum + text.length, 0),
    blocks.reduce((sum, { markdown }) => sum + markdown.split('![').length - 1, 0),
  ];
}

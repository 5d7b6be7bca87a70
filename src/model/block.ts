/** The unit of content that versions are compared by. Blocks are stored, so add but never rename. */
export interface Block {
  readonly kind: 'heading' | 'paragraph' | 'item' | 'row' | 'code' | 'rule';
  readonly markdown: string;
  readonly text: string;
  /** Where its links and images point. */
  readonly targets?: readonly string[];
  /** Follows the block before it without a blank line, as the rows of one table do. */
  readonly tight?: true;
}

/** A page's content region. */
export interface Content {
  readonly title: string;
  readonly blocks: readonly Block[];
}

export function markdownOf(blocks: readonly Block[]): string {
  return blocks.map((block, index) => (index === 0 ? '' : block.tight ? '\n' : '\n\n') + block.markdown).join('');
}

export function textOf(blocks: readonly Block[]): string {
  return blocks
    .map((block) => block.text)
    .filter((text) => text !== '')
    .join('\n');
}

export interface Span {
  readonly kind: 'kept' | 'added' | 'removed';
  readonly text: string;
}

/** A run of blocks that differs between two versions, word by word. */
export interface Hunk {
  /** The nearest heading above it. */
  readonly section: string | null;
  readonly spans: readonly Span[];
}

export interface Diff {
  readonly hunks: readonly Hunk[];
  readonly wordsAdded: number;
  readonly wordsRemoved: number;
}

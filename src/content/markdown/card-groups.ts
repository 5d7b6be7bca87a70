import type { Block, CardGroup } from '../../model/block.js';
import type { SnapshotElement } from '../../model/snapshot.js';

/** A child element, and the blocks `[start, end)` that were written from it alone. */
export interface Child {
  readonly element: SnapshotElement;
  readonly start: number;
  readonly end: number;
}

const NEVER_A_CARD = /^(h[1-6]|pre|blockquote|dt|dd|td|th|thead|tbody|ul|ol|table)$/;
const NUMBERED =
  /^((step|part|stage|schritt|étape|paso) ?\d|\d{1,3}([.):、](?!\d)|$)|第[\d一二三四五六七八九十]+[步章条节]|步骤)/i;
const ENDS_SENTENCE = /[.!?:。！？：]$/;

/** Finds runs of similar children whose order does not matter. The order of paragraphs and numbered steps does. */
export function cardGroupsAmong(
  parent: SnapshotElement,
  children: readonly Child[],
  blocks: readonly Block[],
): CardGroup[] {
  const isTile = ({ start, end }: Child): boolean => {
    const markdown = blocks
      .slice(start, end)
      .map((block) => block.markdown)
      .join('');
    return markdown.includes('![') && /(?<!!)\[/.test(markdown);
  };
  // An `<ol>` is ordered, unless a shop uses it for product tiles.
  if (parent.tag === 'ol' && !children.every(isTile)) return [];
  const groups: number[][] = [];
  let last: Child | undefined;
  for (const child of children) {
    if (!isCard(child, children, blocks)) continue;
    if (last?.end === child.start && last.element.tag === child.element.tag) groups.at(-1)?.push(child.end);
    else groups.push([child.start, child.end]);
    last = child;
  }
  return groups.filter((cuts) => cuts.length > 2);
}

export function isNumbered({ text }: Block): boolean {
  return NUMBERED.test(text);
}

function isCard({ element, start, end }: Child, siblings: readonly Child[], blocks: readonly Block[]): boolean {
  const first = blocks[start] as Block;
  if (NEVER_A_CARD.test(element.tag) || isNumbered(first)) return false;
  if (element.tag === 'li' || element.tag === 'article' || end - start > 1) return true;
  if (first.kind === 'heading' && !first.targets) return false;
  if (ENDS_SENTENCE.test(first.text)) return first.markdown.startsWith('[');
  // Labels and values in a grid are siblings too, and swapping two values is an edit.
  const isOneOfAKind = element.tag !== 'p' && first.text.includes(' ') && element.attrs?.class !== undefined;
  return (
    first.targets !== undefined ||
    (isOneOfAKind && siblings.length > 2 && siblings[1]?.element.attrs?.class === element.attrs?.class)
  );
}

import type { Block, Content } from '../../model/block.js';
import { amountsIn } from './amounts.js';

/** The page's own name: its top heading, or else its title. */
export function nameOf({ title = '', blocks }: Content): string {
  const name = blocks[headingOf(title, blocks)]?.text || title;
  // "Copper kettle – $40" is a name and a price.
  const [amount] = amountsIn(name);
  return (amount?.end === name.length && /^(.+?) ?[-–—:|·,] $/.exec(name.slice(0, amount.start))?.[1]) || name;
}

/** The index of the heading that names a page, or -1. */
export function headingOf(title: string, blocks: readonly Block[]): number {
  const isTop = ({ kind, markdown, text }: Block): boolean =>
    kind === 'heading' && /^\W*?(?<!#)# /.test(markdown) && text !== '';
  const isInTitle = ({ text }: Block): boolean => text.length > 1 && title.includes(text);
  const tests = [
    (block: Block): boolean => isTop(block) && !block.margin && !block.targets,
    isTop,
    (block: Block): boolean => block.kind === 'heading' && isInTitle(block),
  ];
  for (const test of tests) {
    const index = blocks.findIndex(test);
    if (index >= 0) return index;
  }
  return -1;
}

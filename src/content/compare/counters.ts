import type { Block } from '../../model/block.js';
import { MASK } from './churn.js';

const LABEL = /^(views|hits|view count|aufrufe|浏览|瀏覽|阅读|查看|点击)[量数]?[:：]?$/i;
const COUNT = /^\d[\d,. ]{0,14}[km万]?\+?$/i;

/** Masks the view counts whose label is elsewhere: in the block before, or at the head of their column. */
export function maskCounters(blocks: readonly Block[], texts: readonly string[]): string[] {
  let column = -1;
  return texts.map((text, index) => {
    if (blocks[index]?.kind !== 'row') {
      column = -1;
      return COUNT.test(text) && LABEL.test(texts[index - 1] ?? '') ? MASK : text;
    }
    const cells = text.split('\t');
    if (blocks[index - 1]?.kind !== 'row') column = cells.findIndex((cell, at) => at > 0 && LABEL.test(cell));
    return COUNT.test(cells[column] ?? '') ? cells.with(column, MASK).join('\t') : text;
  });
}

import { type Block, textOf } from '../model/block.js';
import { maskChurn, steadyTarget } from './churn.js';
import { splitWords } from './edits.js';

/** What a block says and where it points, less its markup and what is known to churn. */
export function blockKey({ kind, text, markdown, targets = [] }: Block): string {
  const words = kind === 'code' ? text : maskChurn(text.replace(/[ \n]+/g, ' '));
  // Striking a price out says something, as no other emphasis does.
  const struck = kind === 'code' ? [] : (markdown.match(/~~[^~]+~~/g) ?? []);
  return [words, ...struck, ...targets.map(steadyTarget)].filter((part) => part !== '').join(' ');
}

export function blockKeys(blocks: readonly Block[]): string[] {
  return blocks.map(blockKey).filter((key) => key !== '');
}

export function isSameContent(a: readonly Block[], b: readonly Block[]): boolean {
  return blockKeys(a).join(' ') === blockKeys(b).join(' ');
}

/** Whether less than half of the earlier words are still there. */
export function hasLostMost(before: readonly Block[], after: readonly Block[]): boolean {
  const kept = new Set(splitWords(textOf(after)));
  const words = splitWords(textOf(before)).filter((word) => word.trim() !== '');
  return words.filter((word) => kept.has(word)).length < words.length / 2;
}

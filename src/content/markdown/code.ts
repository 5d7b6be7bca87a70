import type { Block } from '../../model/block.js';
import { printable } from '../../model/printable.js';
import type { SnapshotElement } from '../../model/snapshot.js';
import { isElement, visibleChildren } from '../tree.js';
import { backticksAround } from './line.js';

/** A `<pre>` as a fenced block, with its indentation; undefined if it is blank. */
export function codeBlock(
  pre: SnapshotElement,
  isKept: (element: SnapshotElement) => boolean,
  outerLanguage: string | undefined,
): Block | undefined {
  const pieces: string[] = [];
  const endLine = (): void => {
    if (pieces.length > 0 && !pieces.at(-1)?.endsWith('\n')) pieces.push('\n');
  };
  const gather = (parent: SnapshotElement): void => {
    for (const child of parent.children ?? []) {
      if (!isElement(child)) pieces.push(child);
      else if (child.tag === 'br') pieces.push('\n');
      else if (isKept(child) && child.tag !== 'button') {
        // Highlighters that make each line a block leave the line ends out of the text.
        if (child.tag === 'div') endLine();
        gather(child);
      }
    }
  };
  gather(pre);
  const text = printable(pieces.join('')).replace(/^\n+/, '').trimEnd();
  if (text === '') return undefined;
  const fence = backticksAround(text, 3);
  return { kind: 'code', markdown: `${fence}${languageOf(pre) ?? outerLanguage ?? ''}\n${text}\n${fence}`, text };
}

/** The language that a highlighter named on the element or on its first child. */
export function languageOf(element: SnapshotElement): string | undefined {
  const classes = [element, ...visibleChildren(element).slice(0, 1)].map(({ attrs }) => attrs?.class).join(' ');
  return /\b(?:lang|language|highlight)-(?!default\b|none\b)([\w+#-]+)/.exec(classes)?.[1];
}

import type { SnapshotElement } from '../../model/snapshot.js';
import { Allowance, type DocumentBody, element, LINE_BREAK } from './elements.js';

/** More lines in a row are a list or a log, and each is compared by itself. */
const LONGEST_PARAGRAPH = 20;

/** Paragraphs, which keep their line breaks. Of Markdown's syntax, headings and fenced code are understood. */
export function readText(text: string, isMarkdown: boolean): DocumentBody {
  const [children, allowance] = [[] as SnapshotElement[], new Allowance()];
  let lines: string[] = [];
  let fence: string | undefined;
  const add = (tag: string, own: readonly string[]): void => {
    allowance.spend(own.join('\n').length);
    children.push(
      element(
        tag,
        own.flatMap((line, index) => (index === 0 ? [line] : [LINE_BREAK, line])),
      ),
    );
  };
  const flush = (): void => {
    if (!fence && lines.length > LONGEST_PARAGRAPH) for (const line of lines) add('p', [line]);
    else if (lines.length > 0) add(fence ? 'pre' : 'p', lines);
    lines = [];
  };
  for (const line of text.split(/\r\n|[\n\r\f]/)) {
    const [, level, heading = ''] = (isMarkdown && /^(#{1,6}) +(\S.*)/.exec(line)) || [];
    const marks = isMarkdown ? /^(`{3,}(?!.*`)|~{3,})/.exec(line)?.[0] : undefined;
    if (fence ? marks?.startsWith(fence) : marks) {
      flush();
      fence = fence ? undefined : marks;
    } else if (fence || (!level && line.trim() !== '')) lines.push(line);
    else {
      flush();
      if (level) add(`h${level.length}`, [heading]);
    }
  }
  flush();
  return { children };
}

import { fromMarkdown } from 'mdast-util-from-markdown';

/** A line of shown output that stands for one line or more. */
const GAP = '…';

/** What differs from run to run. All else must be printed just as it is shown. */
const VARYING = [
  [/\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+Z)?/g, 'TIME'],
  [/\bin [\d.]+(ms|s|m|h|d)\b/g, 'in DURATION'],
  [/[\d.]+ a second/g, 'RATE'],
  // Which pages take a shortcut, and their order, depend on which tab is ready first.
  [/^ {2}visits .*(rendered|routed|parsed|revalidated)$/gm, 'VISITS'],
  [/visit \d+ of the crawl/g, 'ORDER'],
  [/(The worker |^ {2})\S+(?= is ready| {2}\d+ tabs)/gm, '$1NAME'],
  [/^\d+:M .* \* (Ready to accept connections).*/gm, 'REDIS $1'],
  // A column is as wide as its longest cell, which may be one of the above.
  [/(?<=\S) {2,}/g, '  '],
];

const steady = (text) => VARYING.reduce((result, [pattern, name]) => result.replace(pattern, name), text).trimEnd();

const linesOf = (text) => (text.trim() === '' ? [] : steady(text).split('\n'));

/** Whether a command printed what the manual shows. */
export function isAsShown(printed, shown) {
  const follows = (lines, [first, ...rest]) => {
    if (first === undefined) return lines.length === 0;
    if (first.trim() !== GAP) return lines[0] === first && follows(lines.slice(1), rest);
    return lines.some((_, index) => follows(lines.slice(index + 1), rest));
  };
  return follows(linesOf(printed), linesOf(shown));
}

const codeIn = (node) => (node.type === 'code' ? [node] : (node.children ?? []).flatMap(codeIn));

const COMMAND = /^\$ ((?:.*\\\n)*.*)\n?((?:(?!\$ ).*\n?)*)/gm;

/**
 * The steps of a page, in order. The first line of each fenced block says what it is:
 *
 * - `console`: commands after "$ ", each with what it prints. Each must exit with 0.
 * - `console keeps-running`: a command that holds a terminal of its own. One that ends in "&" is taken alike.
 * - `text continued`: what the latest such command prints next. A first line of "^C" stops it.
 * - `LANGUAGE file=NAME`: a file that the reader saves.
 * - `LANGUAGE not-run`: what no test can run.
 */
export function stepsOf(markdown) {
  return codeIn(fromMarkdown(markdown)).flatMap(({ lang, meta, value, position }) => {
    const { line } = position.start;
    if (meta === 'not-run') return [{ kind: 'not-run', line, text: value }];
    if (meta?.startsWith('file=')) return [{ kind: 'file', line, name: meta.slice('file='.length), text: value }];
    if (meta === 'continued')
      return [{ kind: 'continued', line, stops: value.startsWith('^C'), shown: value.replace(/^\^C\n?/, '') }];
    if (lang !== 'console' || !value.startsWith('$ ') || (meta && meta !== 'keeps-running'))
      throw new Error(`The block at line ${line} is of no kind that test/manual/transcript.ts knows.`);
    return [...value.matchAll(COMMAND)].map(({ 1: command, 2: shown, index }) => ({
      kind: meta || command.endsWith(' &') ? 'job' : 'command',
      line: line + value.slice(0, index).split('\n').length,
      command: command.replace(/ &$/, ''),
      shown,
    }));
  });
}

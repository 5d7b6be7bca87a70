import { backticksAround, destination, escapeText, type Surroundings } from './escape.js';
import { flanked } from './flanking.js';
import { groupRuns, mergeRuns, type Run, starsOf } from './runs.js';

/** Writes the lines of one block as Markdown. */
export function writeLines(lines: readonly (readonly Run[])[], isCell: boolean): string[] {
  const all = lines.flat();
  const text = all.map((run) => run.text).join('');
  const mayPairBrackets = /\][(:]/.test(text);
  const mayPairTildes = text.includes('~') && hasTildePair(all);
  return lines.map((line) => {
    const groups = groupRuns(mergeRuns(line.map((run) => safeAsCode(run, isCell))), ({ style }) => style.href);
    const written = groups.map((group, index) => {
      const href = group[0]?.style.href;
      const isLast = index === groups.length - 1 && group.length === 1;
      const inner = writeMarked(group, { mayPairBrackets, mayPairTildes, isInLink: href !== undefined, isLast });
      if (href) return wrap(inner, '[', `](${destination(href)})`);
      // A `!` just before a link would turn it into an image.
      return index < groups.length - 1 && inner.endsWith('!') ? `${inner.slice(0, -1)}\\!` : inner;
    });
    return written.join('').trim();
  });
}

function hasTildePair(runs: readonly Run[]): boolean {
  const written = runs.map(({ text, markdown, style }) => (style.struck ? '~~' : '') + (markdown ?? text)).join('');
  return written.indexOf('~') !== written.lastIndexOf('~');
}

/** Code has no escapes, so these two sequences would end a cell or define a link. They are written as plain text. */
function safeAsCode(run: Run, isCell: boolean): Run {
  const { text, style } = run;
  const isUnsafe = style.code && ((isCell && text.includes('\\|')) || (style.href && text.includes(']:')));
  return isUnsafe ? { ...run, style: { ...style, code: false } } : run;
}

function writeMarked(runs: readonly Run[], surroundings: Surroundings): string {
  if (!runs.some(({ style }) => style.strong || style.emphasis || style.struck))
    return runs.map((run) => writeRun(run, surroundings)).join('');
  const writeStressed = (group: readonly Run[]): string => {
    const stars = starsOf(group[0] as Run);
    return stars + group.map((run) => writeRun(run, surroundings)).join('') + stars;
  };
  return flanked(runs)
    .map((group) => {
      const inner = groupRuns(group, starsOf).map(writeStressed).join('');
      return group[0]?.style.struck ? wrap(inner, '~~', '~~') : inner;
    })
    .join('');
}

function writeRun({ text, style, markdown }: Run, surroundings: Surroundings): string {
  if (markdown !== undefined) return markdown;
  if (!style.code) return escapeText(text, surroundings);
  const fence = backticksAround(text, 1);
  const pad = fence.length > 1 ? ' ' : '';
  return wrap(text, fence + pad, pad + fence);
}

/** Markdown wants the white space outside its marks. */
function wrap(text: string, open: string, close: string): string {
  const core = text.trim();
  if (core === '') return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + open + core + close + text.slice(start + core.length);
}

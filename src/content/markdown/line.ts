import { printable } from '../../model/printable.js';
import { collapseSpace } from '../../model/text.js';

export interface Style {
  readonly href?: string;
  readonly strong?: boolean;
  readonly emphasis?: boolean;
  readonly struck?: boolean;
  readonly code?: boolean;
}

interface Run {
  text: string;
  readonly style: Style;
  readonly imageSource?: string;
}

export interface WrittenLine {
  readonly markdown: string;
  readonly text: string;
  readonly targets: readonly string[];
}

const INVISIBLE = /[\u00ad\u200b\u2060\ufeff]/g;
const MARKS = [
  ['strong', '**'],
  ['emphasis', '*'],
  ['struck', '~~'],
] as const;

/** The inline content of one block, gathered run by run with white space collapsed as a browser does. */
export class Line {
  #runs: Run[] = [];
  #endsInSpace = true;

  get isEmpty(): boolean {
    return this.#runs.length === 0;
  }

  addText(raw: string, style: Style): void {
    const collapsed = printable(collapseSpace(raw.replace(INVISIBLE, '')));
    const text = this.#endsInSpace ? collapsed.trimStart() : collapsed;
    if (text === '') return;
    const last = this.#runs.at(-1);
    if (last && !last.imageSource && isSameStyle(last.style, style)) last.text += text;
    else this.#runs.push({ text, style });
    this.#endsInSpace = text.endsWith(' ');
  }

  addBreak(): void {
    if (this.#runs.length > 0) this.#runs.push({ text: '\n', style: {} });
    this.#endsInSpace = true;
  }

  addImage(source: string, alt: string, style: Style): void {
    this.#runs.push({ text: printable(collapseSpace(alt)).trim(), style, imageSource: source });
    this.#endsInSpace = false;
  }

  /** Empties the line. Undefined if it held nothing to see. */
  take(): WrittenLine | undefined {
    const runs = this.#runs;
    if (runs.length === 0) return undefined;
    this.#runs = [];
    this.#endsInSpace = true;
    let markdown = '';
    const targets: string[] = [];
    for (let start = 0, end = 0; start < runs.length; start = end) {
      const href = runs[start]?.style.href;
      while (end < runs.length && runs[end]?.style.href === href) end++;
      const group = runs.slice(start, end);
      const inner = group.map(writeRun).join('');
      for (const { imageSource } of group) if (imageSource) targets.push(imageSource);
      if (href && inner.trim() !== '') targets.push(href);
      // A `!` just before a link would turn it into an image.
      if (href && markdown.endsWith('!')) markdown = `${markdown.slice(0, -1)}\\!`;
      markdown += href ? wrap(inner, '[', `](${destination(href)})`) : inner;
    }
    const text = runs.map((run) => (run.imageSource ? '' : run.text)).join('');
    const tidy = (lines: string): string =>
      lines
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean)
        .join('\n');
    return markdown.trim() === '' ? undefined : { markdown: tidy(markdown), text: tidy(text), targets };
  }
}

function isSameStyle(a: Style, b: Style): boolean {
  return a.href === b.href && a.code === b.code && MARKS.every(([mark]) => a[mark] === b[mark]);
}

function writeRun({ text, style, imageSource }: Run): string {
  if (imageSource) return `![${escapeText(text)}](${destination(imageSource)})`;
  const fence = style.code ? backticksAround(text, 1) : '';
  const pad = fence.length > 1 ? ' ' : '';
  const plain = style.code ? wrap(text, fence + pad, pad + fence) : escapeText(text);
  return MARKS.reduce((inner, [mark, sign]) => (style[mark] ? wrap(inner, sign, sign) : inner), plain);
}

/** Markdown wants the white space outside its marks. */
function wrap(text: string, open: string, close: string): string {
  const core = text.trim();
  if (core === '') return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + open + core + close + text.slice(start + core.length);
}

/** A run of backticks longer than any in the code. */
export function backticksAround(code: string, least: number): string {
  return '`'.repeat((code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

function escapeText(text: string): string {
  return text.replace(/[\\`*[\]]|<(?=[a-z/!?]|$)|&(?=#?\w+;)|~(?=~)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/giu, '\\$&');
}

function destination(url: string): string {
  return printable(url).replace(/[()<>\s\\]/g, (sign) =>
    sign === '(' ? '%28' : sign === ')' ? '%29' : encodeURIComponent(sign),
  );
}

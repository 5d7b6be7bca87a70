import { oneLine, printable } from '../../model/printable.js';
import { collapseSpace } from '../../model/text.js';
import { destination, escapeText, inertTex } from './escape.js';
import { writeLines } from './inline.js';
import { groupRuns, type Run, type Style } from './runs.js';
import { type Shift, shifted } from './shifted.js';

export interface WrittenLine {
  readonly markdown: string;
  readonly text: string;
  readonly targets: readonly string[];
}

const INVISIBLE = /[\u00ad\u200b\u2060\ufeff]/g;
const BREAK: Run = { text: '\n', style: {} };
const IN_BRACKETS = { mayPairBrackets: true, mayPairTildes: true, isInLink: true, isLast: false };

/** The inline content of one block, gathered run by run with white space collapsed as a browser does. */
export class Line {
  /** Counts the runs with words in them, over all blocks, so that a caller can tell whether an element said anything. */
  said = 0;
  #runs: Run[] = [];
  #endsInSpace = true;
  /** A box that waits for its text, which may stand in the next block. */
  #tick: string | undefined;

  /** A table's cell has no line breaks, and its pipes are escaped. */
  constructor(private readonly isCell = false) {}

  get length(): number {
    return this.#runs.length;
  }

  addText(raw: string, style: Style): void {
    const collapsed = printable(collapseSpace(raw.replace(INVISIBLE, '')));
    const text = this.#endsInSpace ? collapsed.trimStart() : collapsed;
    if (text !== '') this.#add({ text, style });
  }

  addName(name: string, style: Style): void {
    this.addText(' ', style);
    this.#add({ text: `${oneLine(name)} `, style, isName: true });
  }

  addBreak(): void {
    if (this.isCell) this.addText(' ', {});
    else if (this.#runs.length > 0) this.#runs.push(BREAK);
    this.#endsInSpace = true;
  }

  /** An icon's `alt` is part of the text. That of any other image is not. */
  addImage(source: string, rawAlt: string, isIcon: boolean, style: Style): void {
    const alt = printable(collapseSpace(rawAlt)).trim();
    const markdown = `![${escapeText(alt, IN_BRACKETS)}](${destination(source)})`;
    const text = isIcon && alt !== '' ? ` ${alt} ` : '';
    this.#add({ text, style: { ...style, code: false }, markdown, imageSource: source });
  }

  addFormula(source: string, isDisplay: boolean, style: Style): void {
    const inert = inertTex(source);
    // In a cell, `\|` is an escaped pipe.
    const tex = this.isCell ? inert.replace(/\\./g, (pair) => (pair === '\\|' ? '\\Vert ' : pair)).trim() : inert;
    const text = isDisplay ? `$$${tex}$$` : `$${tex}$`;
    if (tex !== '') this.#add({ text, style: { href: style.href, struck: style.struck }, markdown: text });
  }

  addTick(isTicked: boolean): void {
    this.#tick = isTicked ? '[x]' : '[ ]';
    if (this.#runs.length > 0) this.flushTick();
  }

  flushTick(): void {
    const tick = this.#tick;
    this.#tick = undefined;
    if (tick) this.addSign(tick, tick);
  }

  /** A tick box or a bullet, which stands between spaces. */
  addSign(markdown: string, text: string): void {
    this.addText(' ', {});
    this.#add({ text, style: {}, markdown });
    this.addText(' ', {});
  }

  /** Raises or lowers all that was added since the line had this length. */
  shiftFrom(start: number, shift: Shift): void {
    if (this.#runs.includes(BREAK, start)) return;
    for (const run of shifted(this.#runs.splice(start), shift)) {
      if (run.markdown === undefined) {
        this.#endsInSpace = this.#runs.length === 0 || /\s$/.test(this.#runs.at(-1)?.text ?? '');
        this.addText(run.text, run.style);
      } else this.#add(run);
    }
  }

  /** Empties the line. Undefined if it held nothing to see. */
  take(): WrittenLine | undefined {
    if (this.#runs.length === 0) return undefined;
    const runs = withoutRepeatedNames(this.#runs);
    this.#runs = [];
    this.#endsInSpace = true;
    const lines = groupRuns(runs, (run) => run === BREAK).filter(([first]) => first !== BREAK);
    const markdown = writeLines(lines, this.isCell).filter(Boolean).join('\n');
    if (markdown === '') return undefined;
    const texts = lines.map((line) => collapseSpace(line.map(({ text }) => text).join('')).trim());
    return {
      markdown: this.isCell ? markdown.replaceAll('|', '\\|') : markdown,
      text: texts.filter(Boolean).join('\n'),
      targets: groupRuns(runs, ({ style }) => style.href).flatMap(targetsOf),
    };
  }

  #add(run: Run): void {
    this.flushTick();
    this.#runs.push(run);
    this.#endsInSpace = run.markdown === undefined && run.text.endsWith(' ');
    if (run.text !== ' ' && run.text !== '') this.said++;
  }
}

function withoutRepeatedNames(runs: readonly Run[]): readonly Run[] {
  if (!runs.some(({ isName }) => isName)) return runs;
  const said = new Set(runs.map(({ text, isName }) => (isName ? '' : text.trim().toLowerCase())));
  return runs.filter(({ text, isName }) => !isName || !said.has(text.trim().toLowerCase()));
}

function targetsOf(group: readonly Run[]): string[] {
  const href = group[0]?.style.href;
  const sources = group.flatMap(({ imageSource }) => imageSource ?? []);
  return href && (sources.length > 0 || group.some(({ text }) => text.trim() !== '')) ? [...sources, href] : sources;
}

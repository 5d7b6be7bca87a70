import type { Block, CardGroup, SiblingRun } from '../../model/block.js';
import { oneLine } from '../../model/printable.js';
import type { SnapshotElement, SnapshotNode } from '../../model/snapshot.js';
import { SiblingRuns } from '../items/sibling-runs.js';
import { headingLevel, isElement, NOT_RENDERED_AS_TEXT, visibleChildren } from '../tree.js';
import { anchorOf, idOf, isPermalink } from './anchors.js';
import { type Child, cardGroupsAmong, isNumbered } from './card-groups.js';
import { codeBlock, codeIn, languageOf } from './code.js';
import { escapeHeadingEnd, escapeLineStarts } from './escape.js';
import { withGrids } from './grids.js';
import { hintIn, namesIcon } from './icons.js';
import { Line, type WrittenLine } from './line.js';
import { Nesting } from './nesting.js';
import { codeBesideGutter, isNumberedCode, numberedLines } from './numbered-code.js';
import { DISABLED } from './options.js';
import {
  type Context,
  contextIn,
  formulaOf,
  generatedText,
  isWrittenDisabled,
  readingOf,
  shiftOf,
  textOf,
  writeLeaf,
} from './phrasing.js';
import { dataRows, isWideRow, rowBlocks, treeRows } from './table.js';

/** A ruby's readings are written after it, and an SVG's description is never drawn. */
const WRITTEN_ELSEWHERE = /^(rt|rp|desc|metadata)$/;
const ALWAYS_A_BLOCK = /^(h[1-6]|li|pre|table|dt|dd)$/;

/** What region detection has decided about a page's elements. */
export interface BlockOptions {
  isKept(element: SnapshotElement): boolean;
  /** The `place` of each template candidate, by its outermost element. */
  readonly candidates?: ReadonlyMap<SnapshotElement, string>;
  /** The levels of the headings that only their size marks. */
  readonly headings?: ReadonlyMap<SnapshotElement, number>;
  /** The page's URL, which tells a heading's permalink from a link to another page. */
  readonly url?: string;
}

/** Writes what is kept under some elements as Markdown blocks. */
export function writeBlocks(
  roots: readonly SnapshotElement[],
  options: BlockOptions,
): { blocks: Block[]; decks: readonly CardGroup[]; runs: SiblingRun[] } {
  const writer = new BlockWriter(options, new Line());
  for (const root of roots) {
    writer.write(root, {});
    writer.endBlock();
  }
  return { blocks: writer.blocks, decks: withGrids(writer.decks, writer.blocks), runs: writer.runs.all() };
}

class BlockWriter {
  readonly blocks: Block[] = [];
  readonly decks: CardGroup[] = [];
  readonly runs: SiblingRuns = new SiblingRuns(this.blocks);
  readonly #nesting = new Nesting();
  /** Set inside a highlighter's wrapper around a `<pre>`. */
  #language: string | undefined;
  #candidate: string | undefined;
  /** The last id that was passed since any text. It leads to a heading that follows. */
  #anchor: string | undefined;

  constructor(
    private readonly options: BlockOptions,
    private readonly line: Line,
  ) {}

  write(node: SnapshotNode, context: Context): void {
    if (!isElement(node)) this.line.addText(textOf(node, context), context);
    else if (!this.#isWritten(node)) return;
    else if (node.tag === 'br' && !context.isInHeading) this.line.addBreak();
    else if (!this.#standsAlone(node, context)) {
      if (node.label) this.line.addText(` ${node.label} `, { strong: true });
      this.#writeContent(node, context);
    } else {
      this.endBlock();
      const outer = this.#candidate;
      this.#candidate ??= this.options.candidates?.get(node);
      if (node.label) this.line.addText(node.label, { strong: true });
      this.endBlock();
      this.#writeBlock(node, context);
      this.endBlock();
      this.#candidate = outer;
    }
  }

  endBlock(): void {
    const line = this.line.take();
    if (!line) return;
    const markdown = escapeLineStarts(line.markdown).replaceAll('\n', '  \n');
    this.#add({ ...line, kind: this.#nesting.isInList ? 'item' : 'paragraph', markdown });
  }

  #isWritten(element: SnapshotElement): boolean {
    const { tag, opens } = element;
    if (!this.options.isKept(element) || opens === 'tab' || WRITTEN_ELSEWHERE.test(tag)) return false;
    return tag === 'select' || !NOT_RENDERED_AS_TEXT.has(tag);
  }

  /** Inside a heading or a cell, blocks are set on one line. */
  #standsAlone({ inline, tag, label, formula }: SnapshotElement, { isInHeading, isInCell }: Context): boolean {
    if (isInHeading || isInCell || /^(img|input)$/.test(tag)) return false;
    return formula ? formula.isDisplay : !inline || label !== undefined || ALWAYS_A_BLOCK.test(tag);
  }

  #writeBlock(element: SnapshotElement, context: Context): void {
    const writeInside = (): void => {
      this.#writeContent(element, context);
      this.endBlock();
    };
    const level = headingLevel(element) ?? this.options.headings?.get(element);
    if (level) this.#writeHeading(element, level, context);
    else if (element.formula) writeInside();
    else if (element.tag === 'table') this.#writeTable(element, context);
    else if (element.tag === 'pre' || element.preformatted) this.#writeCode([element]);
    // After a bullet, three hyphens would be read as a rule of four.
    else if (element.tag === 'hr')
      this.#add({ kind: 'rule', markdown: this.#nesting.isNested ? '___' : '---', text: '' });
    else if (element.tag === 'blockquote') this.#nesting.inQuote(writeInside);
    else if (/^(ul|ol|menu)$/.test(element.tag)) this.#nesting.inList(element, writeInside);
    else if (element.tag === 'li') this.#nesting.inItem(element, writeInside);
    else this.#writeDivision(element, context);
  }

  #writeHeading(element: SnapshotElement, level: number, context: Context): void {
    const anchor = anchorOf(element, this.#anchor, this.options.url);
    this.#writeContent(element, { ...context, isInHeading: true });
    const line = this.line.take();
    if (!line) return;
    const markdown = `${'#'.repeat(level)} ${escapeHeadingEnd(line.markdown)}`;
    this.#add({ ...line, kind: 'heading', markdown, anchor });
  }

  #writeCode(lines: readonly SnapshotElement[]): void {
    const code = lines.map((line) => codeIn(line, this.options.isKept).replace(/\n$/, '')).join('\n');
    this.#add(codeBlock(code, (lines[0] && languageOf(lines[0])) ?? this.#language));
  }

  #writeDivision(element: SnapshotElement, context: Context): void {
    const outer = this.#language;
    const isLanguageLabel = outer !== undefined && element.children?.length === 1 && element.children[0] === outer;
    if (isLanguageLabel) return;
    this.#language = languageOf(element) ?? outer;
    const lines = numberedLines(element);
    if (lines) this.#writeCode(lines.filter(this.options.isKept));
    else this.#writeContent(element, context);
    this.#language = outer;
  }

  /** Writes what an element holds or stands for, with its marks. */
  #writeContent(element: SnapshotElement, outer: Context): void {
    const { line } = this;
    const { tag, checked, opens } = element;
    const context = contextIn(element, outer);
    const formula = formulaOf(element);
    const isSetApart = !formula && tag !== 'img' && (!element.inline || tag === 'button' || tag === 'br');
    if (isSetApart) line.addText(' ', outer);
    if (tag !== 'body' && tag !== 'main' && line.length === 0) this.#anchor = idOf(element) ?? this.#anchor;
    if (isPermalink(element) && !outer.isInCell) return;
    if (tag === 'li' && outer.isInCell) line.addSign('-', '');
    if (checked !== undefined && !opens && !outer.isInHeading) line.addTick(checked);
    const [start, said, count] = [line.length, line.said, this.blocks.length];
    if (formula) line.addFormula(formula.tex, formula.isDisplay && !outer.isInCell && !outer.isInHeading, context);
    else if (!writeLeaf(line, element, context, this.options.isKept)) {
      this.#writeGenerated(element.before, context);
      this.#writeChildren(element, context);
      this.#writeGenerated(element.after, context);
      if (tag === 'ruby') line.addText(readingOf(element), context);
      if (isWrittenDisabled(element) && line.said > said) this.#writeDisabled(outer);
    }
    const shift = shiftOf(element);
    if (shift && this.blocks.length === count) line.shiftFrom(start, shift);
    // A box whose text came before it, in a block of its own, waits no longer.
    if (!element.inline && line.said > said) line.flushTick();
    if (isSetApart) line.addText(' ', outer);
  }

  /** The note follows the control's text, even if that has ended its block. */
  #writeDisabled(context: Context): void {
    const last = this.line.length === 0 ? this.blocks.at(-1) : undefined;
    if (last?.kind !== 'paragraph' && last?.kind !== 'item') this.line.addText(DISABLED, context);
    else this.blocks.splice(-1, 1, { ...last, markdown: last.markdown + DISABLED, text: last.text + DISABLED });
  }

  #writeGenerated(generated: string | undefined, context: Context): void {
    if (generated && generated.trim() !== this.#language) this.line.addText(generatedText(generated, context), context);
  }

  #writeChildren(element: SnapshotElement, context: Context): void {
    const { isKept } = this.options;
    const numbered = element.inline || context.isInCell ? undefined : codeBesideGutter(element);
    const children: Child[] = [];
    for (const [index, child] of (element.children ?? []).entries()) {
      if (!isElement(child)) this.write(child, context);
      else if (child.hidden) {
        if (child.name && !context.isInControl && namesIcon(element, index)) this.line.addName(child.name, context);
      } else if (child !== numbered?.gutter && isKept(child)) {
        const isColumn = element.hasColumns && !context.isInCell;
        if (isColumn || (this.#isWritten(child) && this.#standsAlone(child, context))) this.endBlock();
        const start = this.line.length === 0 ? this.blocks.length : Infinity;
        if (child === numbered?.code) this.#writeCode([child]);
        else this.write(child, context);
        if (isColumn) this.endBlock();
        const end = this.blocks.length;
        if (start < end && this.line.length === 0) children.push({ element: child, start, end });
      }
    }
    // The lines of a card that is one link are no list of links.
    if (children.length > 0 && !context.href) this.runs.addChildren(element, children);
    if (children.length > 1)
      for (const group of cardGroupsAmong(element, children, this.blocks)) this.decks.push(group);
  }

  #writeTable(table: SnapshotElement, outer: Context): void {
    const tree = treeRows(table, outer.isInTree === true);
    if (tree) {
      this.#nesting.inList(table, () =>
        this.#writeTree(tree.filter(this.options.isKept), { ...outer, isInTree: true }),
      );
      return;
    }
    const rows = isNumberedCode(table) ? undefined : dataRows(table, this.options.isKept);
    if (!rows) {
      this.#writeDivision(table, outer);
      return;
    }
    const context = contextIn(table, outer);
    for (const child of visibleChildren(table)) if (child.tag === 'caption') this.write(child, context);
    const written = rowBlocks(rows, (cell) => this.#cellOf(cell, context));
    const headers = rows[0]?.every(({ tag }) => tag === 'th') ? 1 : 0;
    const starts = written.map((row) => this.#add(row));
    const cuts = starts.slice(headers);
    const hasHead = visibleChildren(table).some(({ tag }) => tag === 'thead');
    this.runs.addRows([...(hasHead ? starts.slice(1) : cuts), this.blocks.length]);
    if (cuts.length > 1 && !written.some(isNumbered)) this.decks.push([...cuts, this.blocks.length]);
  }

  /** Markdown's tables do not nest, so each row becomes an item. */
  #writeTree(rows: readonly SnapshotElement[], context: Context): void {
    for (const row of rows) {
      if (isWideRow(row)) this.#nesting.underLastItem(() => this.write(row, context));
      else
        this.#nesting.inItem(row, () => {
          this.#writeContent(row, { ...context, isInCell: true });
          this.endBlock();
        });
    }
  }

  #cellOf(cell: SnapshotElement, { struck }: Context): WrittenLine | undefined {
    const line = new Line(true);
    new BlockWriter(this.options, line).write(cell, { struck, isInCell: true });
    line.flushTick();
    if (line.length === 0) line.addText(hintIn(cell, this.options.isKept) ?? '', {});
    const written = line.take();
    return written?.text === '' ? { ...written, text: oneLine(hintIn(cell, this.options.isKept) ?? '') } : written;
  }

  /** Returns the block's index. */
  #add(block: Block | undefined): number {
    const index = this.blocks.length;
    if (!block) return index;
    this.#anchor = undefined;
    this.blocks.push({
      kind: block.kind,
      ...this.#nesting.place(block),
      text: block.text,
      ...(block.targets?.length ? { targets: block.targets } : {}),
      ...(block.anchor && { anchor: block.anchor }),
      ...(this.#candidate && { margin: this.#candidate }),
    });
    return index;
  }
}

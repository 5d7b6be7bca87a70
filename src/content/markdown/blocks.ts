import type { Block, CardGroup } from '../../model/block.js';
import type { SnapshotElement, SnapshotNode } from '../../model/snapshot.js';
import { headingLevel, isElement, NOT_RENDERED_AS_TEXT, visibleChildren, visibleText } from '../tree.js';
import { type Child, cardGroupsAmong, isNumbered } from './card-groups.js';
import { codeBlock, languageOf } from './code.js';
import { Line, type Style } from './line.js';
import { dataRows, rowBlocks } from './table.js';

const STYLES = new Map<string, Style>([
  ...['b', 'strong'].map((tag) => [tag, { strong: true }] as const),
  ...['i', 'em'].map((tag) => [tag, { emphasis: true }] as const),
  ...['s', 'del', 'strike'].map((tag) => [tag, { struck: true }] as const),
  ...['code', 'kbd', 'samp', 'tt'].map((tag) => [tag, { code: true }] as const),
]);
const SAFE_TARGET = /^(https?|mailto|tel|ftp|file):/i;

/** A quote or list item that is open: what its first line begins with, and what its other lines do. */
interface Container {
  first: string | undefined;
  readonly rest: string;
}

interface List {
  /** The next item's number; undefined in a list with bullets. */
  next: number | undefined;
}

/** What region detection has decided about a page's elements. */
export interface BlockOptions {
  isKept(element: SnapshotElement): boolean;
  /** The `place` of each template candidate, by its outermost element. */
  readonly candidates?: ReadonlyMap<SnapshotElement, string>;
  /** The levels of the headings that only their size marks. */
  readonly headings?: ReadonlyMap<SnapshotElement, number>;
}

/** Writes what is kept under some elements as Markdown blocks. */
export function writeBlocks(
  roots: readonly SnapshotElement[],
  options: BlockOptions,
): { blocks: Block[]; decks: CardGroup[] } {
  const writer = new BlockWriter(options);
  for (const root of roots) {
    writer.write(root, {});
    writer.endBlock();
  }
  return { blocks: writer.blocks, decks: writer.decks };
}

class BlockWriter {
  readonly blocks: Block[] = [];
  readonly decks: CardGroup[] = [];
  readonly #line = new Line();
  readonly #containers: Container[] = [];
  readonly #lists: List[] = [];
  #headingLevel: number | undefined;
  #followsItem = false;
  /** Set inside a highlighter's wrapper around a `<pre>`. */
  #language: string | undefined;
  #candidate: string | undefined;

  constructor(private readonly options: BlockOptions) {}

  write(node: SnapshotNode, style: Style): void {
    if (!isElement(node)) this.#line.addText(node, style);
    else if (!this.options.isKept(node) || NOT_RENDERED_AS_TEXT.has(node.tag)) return;
    else if (node.tag === 'br') this.#line.addBreak();
    else if (node.tag === 'img') this.#writeImage(node, style);
    else if (node.tag === 'input') this.#writeInput(node, style);
    else if (!this.#standsAlone(node)) this.#writeChildren(node, style);
    else {
      this.endBlock();
      const outer = this.#candidate;
      this.#candidate ??= this.options.candidates?.get(node);
      this.#writeBlock(node, style);
      this.endBlock();
      this.#candidate = outer;
    }
  }

  endBlock(): void {
    const line = this.#line.take();
    if (!line) return;
    if (this.#headingLevel) {
      const markdown = `${'#'.repeat(this.#headingLevel)} ${line.markdown.replaceAll('\n', ' ')}`;
      this.#add({ ...line, kind: 'heading', markdown });
    } else {
      const markdown = line.markdown
        .replace(/^(\d+)([.)] )|^([#>]|[-+] |[-=]+$)/gm, '$1\\$2$3')
        .replaceAll('\n', '  \n');
      this.#add({ ...line, kind: this.#lists.length > 0 ? 'item' : 'paragraph', markdown });
    }
  }

  #standsAlone({ inline, tag }: SnapshotElement): boolean {
    return !this.#headingLevel && (!inline || /^(h[1-6]|li|pre|table)$/.test(tag));
  }

  #writeBlock(element: SnapshotElement, style: Style): void {
    const level = headingLevel(element) ?? this.options.headings?.get(element);
    if (level) {
      this.#headingLevel = level;
      this.#writeChildren(element, style);
      this.endBlock();
      this.#headingLevel = undefined;
      return;
    }
    switch (element.preformatted && element.tag !== 'table' ? 'pre' : element.tag) {
      case 'pre':
        this.#add(codeBlock(element, this.options.isKept, this.#language));
        break;
      case 'hr':
        this.#add({ kind: 'rule', markdown: '---', text: '' });
        break;
      case 'table':
        this.#writeTable(element, style);
        break;
      case 'blockquote':
        this.#writeInside({ first: '> ', rest: '> ' }, element, style);
        break;
      case 'ul':
      case 'ol':
        this.#writeList(element, style);
        break;
      case 'li': {
        const list = this.#lists.at(-1);
        const marker = list?.next === undefined ? '- ' : `${list.next++}. `;
        this.#writeInside({ first: marker, rest: ' '.repeat(marker.length) }, element, style);
        break;
      }
      default:
        this.#writeDivision(element, style);
    }
  }

  #writeDivision(element: SnapshotElement, style: Style): void {
    const outer = this.#language;
    const isLanguageLabel = outer !== undefined && element.children?.length === 1 && element.children[0] === outer;
    if (isLanguageLabel) return;
    this.#language = languageOf(element) ?? outer;
    this.#writeChildren(element, style);
    this.#language = outer;
  }

  #writeChildren(element: SnapshotElement, outer: Style): void {
    const href = element.tag === 'a' ? element.attrs?.href : undefined;
    if (href?.includes('#') && /^[\s#¶§\u200b]+$/.test(visibleText(element))) return;
    const own = href && SAFE_TARGET.test(href) && !this.#isAnchorOfHeading(href) ? { href } : STYLES.get(element.tag);
    const style = own ? { ...outer, ...own } : outer;
    // Inside a heading, blocks are set on one line.
    const isSetApart = !element.inline || element.tag === 'button';
    if (isSetApart) this.#line.addText(' ', outer);
    const children: Child[] = [];
    for (const child of element.children ?? []) {
      if (isElement(child) && this.options.isKept(child) && this.#standsAlone(child)) this.endBlock();
      const start = this.#line.isEmpty ? this.blocks.length : Infinity;
      this.write(child, style);
      const end = this.blocks.length;
      if (isElement(child) && start < end && this.#line.isEmpty) children.push({ element: child, start, end });
    }
    if (children.length > 1)
      for (const group of cardGroupsAmong(element, children, this.blocks)) this.decks.push(group);
    if (isSetApart) this.#line.addText(' ', outer);
  }

  /** A button may say "Sold out". The value of any other field is not page text. */
  #writeInput({ attrs = {} }: SnapshotElement, style: Style): void {
    if (attrs.value && /^(submit|button)$/i.test(attrs.type ?? '')) this.#line.addText(` ${attrs.value} `, style);
  }

  #isAnchorOfHeading(href: string): boolean {
    return this.#headingLevel !== undefined && /#[^/!]|#.*[?#]/.test(href);
  }

  #writeImage({ attrs = {} }: SnapshotElement, style: Style): void {
    const isPixel = attrs.width === '1' || attrs.height === '1';
    // A lazy image shows a placeholder until it is scrolled to.
    const source = attrs['data-src'] ?? attrs.src;
    if (source && SAFE_TARGET.test(source) && !isPixel) this.#line.addImage(source, attrs.alt ?? '', style);
  }

  #writeInside(container: Container, element: SnapshotElement, style: Style): void {
    this.#containers.push(container);
    this.#writeChildren(element, style);
    this.endBlock();
    this.#containers.pop();
  }

  #writeList(element: SnapshotElement, style: Style): void {
    const start = /^\d{1,9}$/.test(element.attrs?.start ?? '') ? Number(element.attrs?.start) : 1;
    if (this.#lists.length === 0) this.#followsItem = false;
    this.#lists.push({ next: element.tag === 'ol' ? start : undefined });
    this.#writeChildren(element, style);
    this.endBlock();
    this.#lists.pop();
  }

  #writeTable(table: SnapshotElement, style: Style): void {
    const rows = dataRows(table, this.options.isKept);
    if (!rows) {
      this.#writeChildren(table, style);
      return;
    }
    for (const child of visibleChildren(table)) if (child.tag === 'caption') this.write(child, style);
    const written = rowBlocks(rows, (cell) => writeBlocks([cell], { isKept: this.options.isKept }).blocks);
    const headers = rows[0]?.every(({ tag }) => tag === 'th') ? 1 : 0;
    const cuts = written.map((row) => this.#add(row)).slice(headers);
    if (cuts.length > 1 && !written.some(isNumbered)) this.decks.push([...cuts, this.blocks.length]);
  }

  /** Returns the block's index. */
  #add(block: Block | undefined): number {
    const index = this.blocks.length;
    if (!block) return index;
    const opensItem = this.#lists.length > 0 && this.#containers.some(({ first, rest }) => first && first !== rest);
    const first = this.#containers.map((container) => container.first ?? container.rest).join('');
    const rest = this.#containers.map((container) => container.rest).join('');
    for (const container of this.#containers) container.first = undefined;
    this.blocks.push({
      kind: block.kind,
      markdown: first + block.markdown.replaceAll('\n', `\n${rest}`),
      text: block.text,
      ...(block.targets?.length ? { targets: block.targets } : {}),
      ...(block.tight || (opensItem && this.#followsItem) ? { tight: true } : {}),
      ...(this.#candidate && { margin: this.#candidate }),
    });
    this.#followsItem = block.kind === 'item';
    return index;
  }
}

import type { Block } from '../model/block.js';
import type { SnapshotElement, SnapshotNode } from '../model/snapshot.js';
import { codeBlock, languageOf } from './code.js';
import { Line, type Style } from './line.js';
import { dataRows, rowBlocks } from './table.js';
import { findAll, headingLevel, isElement, visibleText } from './tree.js';

const STYLES = new Map<string, Style>([
  ...['b', 'strong'].map((tag) => [tag, { strong: true }] as const),
  ...['i', 'em'].map((tag) => [tag, { emphasis: true }] as const),
  ...['s', 'del', 'strike'].map((tag) => [tag, { struck: true }] as const),
  ...['code', 'kbd', 'samp', 'tt'].map((tag) => [tag, { code: true }] as const),
]);
const WITHOUT_CONTENT = new Set(['select', 'textarea', 'input', 'video', 'audio', 'canvas']);
const SAFE_TARGET = /^(https?|mailto|tel|ftp):/i;

/** A quote or list item that is open: what its first line begins with, and what its other lines do. */
interface Container {
  first: string | undefined;
  readonly rest: string;
}

interface List {
  /** The next item's number; undefined in a list with bullets. */
  next: number | undefined;
}

/** Writes what is kept under some elements as Markdown blocks. */
export function writeBlocks(roots: readonly SnapshotElement[], isKept: (element: SnapshotElement) => boolean): Block[] {
  const writer = new BlockWriter(isKept);
  for (const root of roots) {
    writer.write(root, {});
    writer.endBlock();
  }
  return writer.blocks;
}

class BlockWriter {
  readonly blocks: Block[] = [];
  readonly #line = new Line();
  readonly #containers: Container[] = [];
  readonly #lists: List[] = [];
  #headingLevel: number | undefined;
  #followsItem = false;
  /** Set inside a highlighter's wrapper around a `<pre>`. */
  #language: string | undefined;

  constructor(private readonly isKept: (element: SnapshotElement) => boolean) {}

  write(node: SnapshotNode, style: Style): void {
    if (!isElement(node)) this.#line.addText(node, style);
    else if (!this.isKept(node) || WITHOUT_CONTENT.has(node.tag)) return;
    else if (node.tag === 'br') this.#line.addBreak();
    else if (node.tag === 'img') this.#writeImage(node, style);
    else if (this.#headingLevel || (node.inline && !/^(h[1-6]|li|pre|table)$/.test(node.tag)))
      this.#writeChildren(node, style);
    else {
      this.endBlock();
      this.#writeBlock(node, style);
      this.endBlock();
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

  #writeBlock(element: SnapshotElement, style: Style): void {
    const level = headingLevel(element);
    if (level) {
      this.#headingLevel = level;
      this.#writeChildren(element, style);
      this.endBlock();
      this.#headingLevel = undefined;
      return;
    }
    switch (element.tag) {
      case 'pre':
        this.#add(codeBlock(element, this.isKept, this.#language));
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
    if (!element.inline) this.#line.addText(' ', outer);
    for (const child of element.children ?? []) this.write(child, style);
    if (!element.inline) this.#line.addText(' ', outer);
  }

  #isAnchorOfHeading(href: string): boolean {
    return this.#headingLevel !== undefined && /#[^/!]|#.*[?#]/.test(href);
  }

  #writeImage({ attrs = {} }: SnapshotElement, style: Style): void {
    const isPixel = attrs.width === '1' || attrs.height === '1';
    if (attrs.src && SAFE_TARGET.test(attrs.src) && !isPixel) this.#line.addImage(attrs.src, attrs.alt ?? '', style);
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
    const rows = dataRows(table, this.isKept);
    if (!rows) {
      this.#writeChildren(table, style);
      return;
    }
    for (const caption of findAll(
      table,
      ({ tag }) => tag === 'caption',
      () => true,
    ))
      this.write(caption, style);
    for (const row of rowBlocks(rows, (cell) => writeBlocks([cell], this.isKept))) this.#add(row);
  }

  #add(block: Block | undefined): void {
    if (!block) return;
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
    });
    this.#followsItem = block.kind === 'item';
  }
}

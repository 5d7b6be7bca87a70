import type { Block } from '../../model/block.js';
import type { SnapshotElement } from '../../model/snapshot.js';
import { visibleChildren } from '../tree.js';

/** A quote or list item that is open: what its first line begins with, and what its other lines do. */
interface Container {
  first: string | undefined;
  readonly rest: string;
  readonly list?: List | undefined;
}

interface List {
  /** The next item's number; undefined in a list with bullets. */
  next: number | undefined;
  readonly step: 1 | -1;
  /** The bullet, or what follows the number. */
  readonly sign: string;
  readonly parent: Container | undefined;
  lastItem?: Container;
  hasBlocks?: true;
}

const numberIn = (written: string | undefined): number | undefined =>
  /^\d{1,8}$/.test(written ?? '') ? Number(written) : undefined;

/** The quotes and lists that are open, which decide how each line of a block begins. */
export class Nesting {
  readonly #containers: Container[] = [];
  readonly #lists: List[] = [];
  /** The list that the latest block ended. */
  #justClosed: List | undefined;
  #followsItem = false;

  get isInList(): boolean {
    return this.#lists.length > 0;
  }

  get isNested(): boolean {
    return this.#containers.length > 0;
  }

  inQuote(write: () => void): void {
    this.#inside({ first: '> ', rest: '> ' }, write);
  }

  inList(element: SnapshotElement, write: () => void): void {
    const outer = this.#lists.at(-1);
    // A list that stands directly in another is drawn under the item before it.
    if (outer?.lastItem && this.#containers.at(-1) === outer.parent) {
      this.underLastItem(() => this.inList(element, write));
      return;
    }
    const list = this.#listOf(element);
    if (!outer) this.#followsItem = false;
    this.#lists.push(list);
    write();
    this.#lists.pop();
    if (list.hasBlocks) this.#justClosed = list;
  }

  inItem({ attrs }: SnapshotElement, write: () => void): void {
    const list = this.#lists.at(-1);
    let marker = `${list?.sign ?? '-'} `;
    if (list?.next !== undefined) {
      const number = numberIn(attrs?.value) ?? list.next;
      marker = Math.max(number, 0) + marker;
      list.next = number + list.step;
    }
    const item = { first: marker, rest: ' '.repeat(marker.length), list };
    if (list) list.lastItem = item;
    this.#inside(item, write);
  }

  underLastItem(write: () => void): void {
    const item = this.#lists.at(-1)?.lastItem;
    if (item) this.#inside(item, write);
    else write();
  }

  /** Sets a block in the open containers. */
  place({ kind, markdown, tight }: Block): Pick<Block, 'markdown' | 'tight' | 'gap'> {
    const containers = this.#containers;
    const opening = containers.find(({ first }) => first !== undefined);
    // Only a list that starts at 1 may follow a paragraph without a blank line.
    const mayFollow = opening?.list && (opening.list.hasBlocks || /^(\D|1\D)/.test(opening.first ?? ''));
    const isTight = tight || (mayFollow && this.#followsItem);
    const gap = containers
      .map(({ first, rest }) => (first === undefined ? rest : ''))
      .join('')
      .trimEnd();
    const start = containers.map(({ first, rest }) => first ?? rest).join('');
    const indent = containers.map(({ rest }) => rest).join('');
    for (const container of containers) {
      container.first = undefined;
      if (container.list) container.list.hasBlocks = true;
    }
    this.#followsItem = kind === 'item' && containers.at(-1)?.list !== undefined;
    this.#justClosed = undefined;
    return {
      markdown: start + markdown.replaceAll('\n', `\n${indent}`),
      ...(isTight ? { tight: true } : gap !== '' && { gap }),
    };
  }

  #listOf(element: SnapshotElement): List {
    const { tag, attrs } = element;
    const step = attrs?.reversed === undefined ? 1 : -1;
    const first = step > 0 ? 1 : visibleChildren(element).filter((child) => child.tag === 'li').length;
    const next = tag === 'ol' ? (numberIn(attrs?.start) ?? first) : undefined;
    const parent = this.#containers.at(-1);
    const [usual, other] = tag === 'ol' ? ['.', ')'] : ['-', '*'];
    // Two lists in a row are read as one, unless their signs differ.
    const wouldJoin = this.#justClosed?.sign === usual && this.#justClosed.parent === parent;
    return { next, step, parent, sign: wouldJoin ? other : usual };
  }

  #inside(container: Container, write: () => void): void {
    this.#containers.push(container);
    write();
    this.#containers.pop();
  }
}

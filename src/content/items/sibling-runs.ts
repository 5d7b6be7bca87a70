import type { Block, SiblingRun } from '../../model/block.js';
import type { SnapshotElement } from '../../model/snapshot.js';
import type { Child } from '../markdown/card-groups.js';
import { isElement } from '../tree.js';

const NEVER_AN_ITEM =
  /^(h[1-6]|pre|blockquote|td|th|thead|tbody|ul|ol|dl|table|hr|header|footer|main|form|button|label)$/;
const ALWAYS_AN_ITEM = /^(li|tr)$/;
const LIST_NAME = /(^|[ _-])(list|listings|results)( |$)/;
const SHAPE_DEPTH = 3;
const SHAPE_WIDTH = 8;

/** Gathers the runs of siblings with the same structure, while a page's blocks are written. */
export class SiblingRuns {
  readonly #runs: number[][] = [];
  /** The kinds of element that have formed a run. One of them is an item even where it stands alone. */
  readonly #kinds = new Set<string>();
  readonly #loners: Child[] = [];

  constructor(private readonly blocks: readonly Block[]) {}

  addChildren(parent: SnapshotElement, children: readonly Child[]): void {
    if (parent.tag === 'dl' && children[0]?.element.tag === 'dt') {
      const terms = children.filter(({ element }) => element.tag === 'dt');
      this.#runs.push([...terms.map(({ start }) => start), (children.at(-1) as Child).end]);
      return;
    }
    const [only] = children;
    if (only && children.length === 1 && only.end - only.start > 1 && isListOf(parent, only.element)) {
      this.#runs.push([only.start, only.end]);
      return;
    }
    let run: Child[] = [];
    for (const child of children) {
      if (!this.#mayBeItem(child)) continue;
      const last = run.at(-1);
      if (last && !(this.#touch(last, child) && areAlike(last, child))) {
        this.#close(run);
        run = [];
      }
      run.push(child);
    }
    this.#close(run);
  }

  addRows(cuts: number[]): void {
    if (cuts.length > 1) this.#runs.push(cuts);
  }

  all(): SiblingRun[] {
    const alone = this.#kinds.size === 0 ? [] : this.#loners.filter(({ element }) => this.#kinds.has(kindOf(element)));
    return [...this.#runs, ...alone.map(({ start, end }) => [start, end])];
  }

  #mayBeItem({ element, start, end }: Child): boolean {
    if (NEVER_AN_ITEM.test(element.tag)) return false;
    if (end - start > 1 || ALWAYS_AN_ITEM.test(element.tag)) return true;
    const { markdown, kind, text } = this.blocks[start] as Block;
    const isProse = element.tag === 'p' || kind === 'heading' || kind === 'code';
    return (
      /^(#+ )?\**\[/.test(markdown) ||
      (/^\d/.test(text) && markdown.endsWith(')') && markdown.includes('](')) ||
      (!isProse && (element.attrs?.class !== undefined || element.tag === 'article'))
    );
  }

  #touch({ end }: Child, { start }: Child): boolean {
    return end === start || (end + 1 === start && this.blocks[end]?.kind === 'rule');
  }

  #close(run: readonly Child[]): void {
    const [first, last] = [run[0], run.at(-1)];
    if (!first || !last) return;
    const { element } = first;
    // Two lines side by side are mostly a label and its value.
    const isPair =
      run.length === 2 &&
      last.end - first.start === 2 &&
      !(this.blocks[first.start]?.targets && (element.attrs?.class || element.tag !== 'div'));
    if (ALWAYS_AN_ITEM.test(element.tag) || (run.length > 1 && !isPair)) {
      this.#runs.push([...run.map(({ start }) => start), last.end]);
      if (element.attrs?.class && last.end - first.start > run.length) this.#kinds.add(kindOf(element));
    } else if (element.attrs?.class) this.#loners.push(...run);
  }
}

/** A lone card has no sibling to resemble, but the names may tell, as those of `.jobs > .job` do. */
function isListOf(parent: SnapshotElement, child: SnapshotElement): boolean {
  const [outer, inner] = [parent.attrs?.class ?? parent.attrs?.id, child.attrs?.class];
  if (!outer || !inner || NEVER_AN_ITEM.test(child.tag) || LIST_NAME.test(inner)) return false;
  return LIST_NAME.test(outer) || outer.split(' ').includes(`${inner.split(/[ _-]/, 1)[0]}s`);
}

function kindOf({ tag, attrs, children = [] }: SnapshotElement): string {
  return `${tag} ${attrs?.class} ${children.find(isElement)?.tag}`;
}

function areAlike(first: Child, second: Child): boolean {
  const [one, other] = [first.element, second.element];
  if (one.tag !== other.tag) return false;
  if (ALWAYS_AN_ITEM.test(one.tag)) return true;
  const [own = '', others = ''] = [one.attrs?.class, other.attrs?.class];
  const sizes = [first.end - first.start, second.end - second.start];
  if (own !== others) {
    // A featured or sold-out card has one more class, or another in place of one.
    const shared = overlap(new Set(own.split(' ')), new Set(others.split(' ')));
    const isNamedAlike = one.tag === 'article' || own.split(/[ \d]/, 1)[0] === others.split(/[ \d]/, 1)[0];
    if (shared < 0.5 && !isNamedAlike && own !== '' && others !== '') return false;
    if (sizes.includes(1) && (shared < 0.5 || sizes[0] !== sizes[1])) return false;
  } else if (own !== '' && sizes[0] === sizes[1] && kindOf(one) === kindOf(other)) return true;
  if (sizes.includes(1) && Math.max(...sizes) > 3) return false;
  return overlap(shapeOf(one), shapeOf(other)) >= 0.65;
}

/** The kinds of element near the top of an element. */
function shapeOf(element: SnapshotElement, shape = new Set<string>(), depth = 1): Set<string> {
  let count = 0;
  for (const child of element.children ?? []) {
    if (!isElement(child) || child.hidden) continue;
    if (++count > SHAPE_WIDTH) break;
    shape.add(`${child.tag} ${child.attrs?.class?.split(' ', 1)[0] ?? ''}`);
    if (depth < SHAPE_DEPTH) shapeOf(child, shape, depth + 1);
  }
  return shape;
}

/** The share of the smaller set that the other has too. */
function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  if (one.size === 0 || other.size === 0) return Number(one.size + other.size < 2);
  let shared = 0;
  for (const member of one) if (other.has(member)) shared++;
  return shared / Math.min(one.size, other.size);
}

import type { RegionKind } from '../../model/region.js';
import type { SnapshotElement } from '../../model/snapshot.js';
import { collapseSpace } from '../../model/text.js';
import { headingLevel, isElement, NOT_RENDERED_AS_TEXT } from '../tree.js';

/** Why a part is not content. */
export interface Verdict {
  readonly kind: Exclude<RegionKind, 'content'>;
  readonly reason: string;
  /** The verdict applies even to the part with most of the page's text. */
  readonly isSure?: boolean;
  /** The part is labelled as links to other pages, such as "Related". */
  readonly isSuggestion?: boolean;
}

/** A visible element, with counts of what it contains. Sizes are in characters, without white space. */
export interface Part {
  readonly element: SnapshotElement;
  readonly tag: string;
  readonly parent: Part | undefined;
  readonly children: Part[];
  /** The places, in document order, of itself and of its last descendant. */
  readonly first: number;
  last: number;
  readonly heading: number | undefined;
  /** It stands in an article or a main landmark, where a header or a footer is not the page's. */
  readonly inArticle: boolean;
  readonly inMain: boolean;
  readonly inLink: boolean;
  /** It is a tab's panel or an accordion's body, or stands in one. */
  readonly inPanel: boolean;
  /** The size of all text before it. */
  readonly before: number;
  size: number;
  /** The size of the text in links. */
  linked: number;
  /** The size of the text outside links that stands in runs as long as a sentence. */
  prose: number;
  links: number;
  images: number;
  /** Fields to type in. */
  fields: number;
  /** Checkboxes, radio buttons and drop-down lists. */
  choices: number;
  buttons: number;
  headings: number;
  /** The first text, and the part that holds it. */
  opening: { readonly text: string; readonly holder: Part } | undefined;
  /** Set on the outermost part of what is dropped. */
  verdict: Verdict | undefined;
}

const SENTENCE = 50;
/** With a full stop, less will do. */
const SHORT_SENTENCE = 25;
const SENTENCE_END = /[^.][.。]$/;
/** A Chinese character says about as much as this many letters. */
const WIDE_CHARACTER = 3;

/** How text, links and controls are spread over a page. */
export class Outline {
  /** In document order. */
  readonly parts: Part[] = [];
  readonly body: Part;
  /** Text outside links since the last block began. */
  #run = 0;
  #total = 0;
  #lastText = '';

  constructor(body: SnapshotElement) {
    this.body = this.#measure(body, undefined);
  }

  /** A part and all under it. */
  within({ first, last }: Part): Part[] {
    return this.parts.slice(first, last + 1);
  }

  #measure(element: SnapshotElement, parent: Part | undefined): Part {
    const { tag, attrs } = element;
    const isLink = tag === 'a' && attrs?.href !== undefined;
    const heading = headingLevel(element);
    const part: Part = {
      element,
      tag,
      parent,
      children: [],
      first: this.parts.length,
      last: this.parts.length,
      heading,
      inArticle: parent !== undefined && (parent.inArticle || parent.tag === 'article'),
      inMain: parent !== undefined && (parent.inMain || isMain(parent)),
      inLink: isLink || parent?.inLink === true,
      inPanel: element.panel === true || attrs?.role === 'tabpanel' || parent?.inPanel === true,
      before: this.#total,
      size: 0,
      linked: 0,
      prose: 0,
      links: Number(isLink),
      images: Number(tag === 'img'),
      fields: Number(
        tag === 'textarea' || (tag === 'input' && /^(text|email|search|password|tel|)$/i.test(attrs?.type ?? '')),
      ),
      choices: Number(tag === 'select' || (tag === 'input' && /^(checkbox|radio)$/i.test(attrs?.type ?? ''))),
      buttons: Number(tag === 'button' || attrs?.role === 'button' || attrs?.type === 'submit'),
      headings: Number(heading !== undefined),
      opening: undefined,
      verdict: undefined,
    };
    this.parts.push(part);
    const outerRun = this.#run;
    if (!element.inline) this.#run = 0;
    for (const child of NOT_RENDERED_AS_TEXT.has(tag) ? [] : (element.children ?? [])) {
      if (!isElement(child)) this.#addText(part, child);
      else if (!child.hidden) addChild(part, this.#measure(child, part));
    }
    if (!element.inline) {
      const isShortSentence = this.#run >= SHORT_SENTENCE && SENTENCE_END.test(this.#lastText.trimEnd().slice(-2));
      if (isShortSentence || this.#run >= SENTENCE) part.prose += this.#run;
      this.#run = outerRun;
    }
    part.last = this.parts.length - 1;
    return part;
  }

  #addText(part: Part, text: string): void {
    const size = sizeOf(text);
    if (size === 0) return;
    part.size += size;
    this.#total += size;
    this.#lastText = text;
    part.opening ??= { text: text.trim(), holder: part };
    if (part.inLink) part.linked += size;
    else this.#run += size;
  }
}

function addChild(part: Part, child: Part): void {
  part.children.push(child);
  part.size += child.size;
  part.linked += child.linked;
  part.prose += child.prose;
  part.links += child.links;
  part.images += child.images;
  part.fields += child.fields;
  part.choices += child.choices;
  part.buttons += child.buttons;
  part.headings += child.headings;
  part.opening ??= child.opening;
}

export function sizeOf(text: string): number {
  let size = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 32 && code !== 160) size += code >= 0x3040 && code <= 0xd7af ? WIDE_CHARACTER : 1;
  }
  return size;
}

export function isMain({ tag, element }: Part): boolean {
  return tag === 'main' || element.attrs?.role === 'main';
}

/** No block stands inside it. */
export function holdsOneLine({ children }: Part): boolean {
  return children.every(({ element }) => element.inline);
}

export function holds(outer: Part, inner: Part | undefined): boolean {
  return inner !== undefined && outer.first <= inner.first && inner.first <= outer.last;
}

export function linkDensity({ size, linked }: Pick<Part, 'size' | 'linked'>): number {
  return size === 0 ? 0 : linked / size;
}

/** The next sibling that has text or an image. */
export function nextSibling({ last, parent }: Part, { parts }: Outline): Part | undefined {
  for (let next = parts[last + 1]; next && next.parent === parent; next = parts[next.last + 1])
    if (next.size + next.images > 0) return next;
  return undefined;
}

/** The size of the text that stands directly in a part, outside its children. */
export function ownSize({ size, children }: Part): number {
  return children.reduce((rest, child) => rest - child.size, size);
}

/** The part and its ancestors, innermost first. */
export function ancestry(part: Part | undefined): Part[] {
  const line: Part[] = [];
  for (let next = part; next; next = next.parent) line.push(next);
  return line;
}

/** Visits the parts under one that are not dropped. Where `visit` returns false, it does not look inside. */
export function walkKept(root: Part, visit: (part: Part) => boolean): void {
  for (const child of root.children) if (!child.verdict && visit(child) && !child.verdict) walkKept(child, visit);
}

/** The start of a part's text, less what is dropped under it, with a space where a block begins. */
export function keptText(part: Part, most = Infinity): string {
  let text = '';
  const gather = ({ element, children }: Part): void => {
    let next = 0;
    for (const node of NOT_RENDERED_AS_TEXT.has(element.tag) ? [] : (element.children ?? [])) {
      if (text.length >= most) return;
      if (!isElement(node)) text += collapseSpace(node);
      else if (!node.hidden) {
        const child = children[next++] as Part;
        const gap = node.inline && node.tag !== 'br' && node.tag !== 'li' ? '' : ' ';
        if (child.verdict) continue;
        text += gap;
        if (child.size > 0) gather(child);
        text += gap;
      }
    }
  };
  gather(part);
  return collapseSpace(text).trim().slice(0, most);
}

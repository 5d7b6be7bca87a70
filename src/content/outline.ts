import type { SnapshotElement } from '../model/snapshot.js';
import { findAll, headingLevel, isElement, visibleChildren } from './tree.js';

/** Visible characters under an element, white space aside. */
export interface Measure {
  readonly characters: number;
  /** The characters that are in no link. */
  readonly prose: number;
  readonly links: number;
  /** The element's place in document order. */
  readonly position: number;
  readonly parent: SnapshotElement | undefined;
}

const CORE_SHARE = 0.7;

const isMain = ({ tag, attrs }: SnapshotElement): boolean => tag === 'main' || attrs?.role === 'main';
export const isFurniture = ({ tag }: SnapshotElement): boolean => ['nav', 'aside', 'footer', 'dialog'].includes(tag);

/** A page's large shapes: how text and links are spread over it, its main landmark and its headline. */
export class Outline {
  readonly #measures = new Map<SnapshotElement, Measure>();
  #entered = 0;
  /** The one main landmark, if the page has one with text in it. */
  readonly main: SnapshotElement | undefined;
  readonly headline: SnapshotElement | undefined;
  /** The headline and all that holds it. */
  readonly aroundHeadline: ReadonlySet<SnapshotElement>;

  constructor(readonly body: SnapshotElement) {
    this.#measure(body, undefined, false, false);
    const mains = findAll(body, isMain).filter((main) => this.of(main).characters > 0);
    this.main = mains.length === 1 ? mains[0] : undefined;
    this.headline = this.#findHeadline();
    this.aroundHeadline = new Set(this.lineage(this.headline));
  }

  /** Takes a visible element. */
  of(element: SnapshotElement): Measure {
    return this.#measures.get(element) as Measure;
  }

  linkDensity(element: SnapshotElement): number {
    const { characters, prose } = this.of(element);
    return characters === 0 ? 0 : 1 - prose / characters;
  }

  /** The element and its ancestors, innermost first. */
  lineage(element: SnapshotElement | undefined): SnapshotElement[] {
    const line: SnapshotElement[] = [];
    for (let next = element; next; next = this.of(next).parent) line.push(next);
    return line;
  }

  /** Sites put their own name in an `<h1>` too, so one that stands with the text is preferred. */
  #findHeadline(): SnapshotElement | undefined {
    const isHeadline = (element: SnapshotElement): boolean =>
      headingLevel(element) === 1 && this.of(element).characters > 0;
    const candidates = findAll(this.body, isHeadline, isFurniture);
    const textHolders = this.main ? [this.main] : this.lineage(this.#core());
    for (const holder of textHolders.filter((element) => element !== this.body)) {
      const found = candidates.find((candidate) => this.lineage(candidate).includes(holder));
      if (found) return found;
    }
    const isBanner = (element: SnapshotElement): boolean =>
      element.tag === 'header' && this.of(element).parent === this.body;
    return candidates.find((candidate) => !this.lineage(candidate).some(isBanner)) ?? candidates[0];
  }

  /** The innermost element that holds most of the prose. */
  #core(): SnapshotElement {
    const holdsMost = (element: SnapshotElement): boolean =>
      this.of(element).prose > CORE_SHARE * this.of(this.body).prose;
    let core = this.body;
    for (let inner: SnapshotElement | undefined = core; inner; inner = visibleChildren(core).find(holdsMost))
      core = inner;
    return core;
  }

  #measure(
    element: SnapshotElement,
    parent: SnapshotElement | undefined,
    inLink: boolean,
    inHeading: boolean,
  ): Measure {
    const isHeading = inHeading || element.tag === 'h1';
    // A headline that links to itself is still no menu.
    const isLink = element.tag === 'a' && element.attrs?.href !== undefined && !isHeading;
    const measure = { characters: 0, prose: 0, links: Number(isLink), position: this.#entered++, parent };
    for (const child of element.children ?? []) {
      if (!isElement(child)) {
        const characters = child.replace(/\s+/g, '').length;
        measure.characters += characters;
        if (!inLink && !isLink) measure.prose += characters;
      } else if (!child.hidden) {
        const inner = this.#measure(child, element, inLink || isLink, isHeading);
        measure.characters += inner.characters;
        measure.prose += inner.prose;
        measure.links += inner.links;
      }
    }
    this.#measures.set(element, measure);
    return measure;
  }
}

import type { Hunk } from '../../model/change.js';
import { STOCK } from '../phrases.js';
import { ancestry, holds, type Part } from '../regions/outline.js';
import type { Regions } from '../regions/regions.js';
import { isElement } from '../tree.js';
import { lineAround, type Place, type Places } from './places.js';

type Range = readonly [start: number, end: number];

/** An element that says more than this beside a place is more than that place. */
const LONGEST_CAPTION = 40;

/** A diff adds white space and these signs, which the page itself does not have. */
const bare = (text: string): string => text.replace(/[\s|∅~]+/g, '');

/** Finds the elements in which a passage's places stand, by its text. */
export class PlaceFinder {
  #text = '';
  /** In document order, each with its range in the text. */
  readonly #ranges = new Map<Part, [start: number, end: number]>();
  readonly #borders = new Set<number>();

  constructor(private readonly regions: Regions) {
    for (const root of regions.roots) this.#read(root);
  }

  /** The element that holds just a place and, for a line, the box of which all lines changed. None if in doubt. */
  boxesOf(place: Place, passage: Places, section: Hunk['section']): Part[] {
    const range = place.after === '' ? undefined : this.#locate(place, passage, section);
    const inner = range && [...this.#ranges].findLast(([, [start, end]]) => start <= range[0] && range[1] <= end);
    if (!range || !inner) return [];
    const [part, [start, end]] = inner;
    const rest = `${this.#text.slice(start, range[0])} ${this.#text.slice(range[1], end)}`;
    const line = passage.text.slice(...lineAround(passage.text, place));
    const holdsOthers =
      /\d/.test(rest) ||
      passage.places.some((other) => other !== place && other.after !== '' && rest.includes(bare(other.after)));
    if (holdsOthers || rest.length > LONGEST_CAPTION || (rest !== ' ' && STOCK.test(line))) return [];
    const lines = bare(passage.places.map(({ kind, after }) => (kind === 'line' ? after : '\0')).join(''));
    const textOf = (one: Part): string => this.#text.slice(...(this.#ranges.get(one) ?? [0]));
    const outer = place.kind === 'line' ? ancestry(part).findLast((one) => lines.includes(textOf(one))) : undefined;
    const boxes = outer && textOf(outer) !== textOf(part) ? [part, outer] : [outer ?? part];
    return boxes.filter((box) => box.parent && !holds(box, this.regions.headline));
  }

  /** The sole link or image that points at a target. */
  pointingAt(target: string): Part[] {
    const points = ({ element: { attrs } }: Part): boolean => (attrs?.href ?? attrs?.src)?.startsWith(target) === true;
    const found = [...this.#ranges.keys()].filter(points);
    return found.length === 1 ? found : [];
  }

  /** Tries the whole passage, then the place's line. Of several alike, only the one in the passage's section will do. */
  #locate(place: Place, { text }: Places, section: Hunk['section']): Range | undefined {
    for (const [from, to] of [[0, text.length] as const, lineAround(text, place)]) {
      const all = this.#occurrences(bare(text.slice(from, to)));
      const [at, other] = all.length > 1 ? all.filter((one) => this.#sectionAt(one) === bare(section ?? '')) : all;
      if (at === undefined || other !== undefined) continue;
      const start = at + bare(text.slice(from, place.start)).length;
      return [start, start + bare(place.after).length];
    }
    return undefined;
  }

  /** Only where a text begins and ends, so that "12" is not found in "$120". */
  #occurrences(wanted: string): number[] {
    const found: number[] = [];
    for (const at of this.#borders)
      if (this.#text.startsWith(wanted, at) && this.#borders.has(at + wanted.length)) found.push(at);
    return found;
  }

  #sectionAt(at: number): string {
    const heading = [...this.#ranges].findLast(([{ heading }, [, end]]) => heading !== undefined && end <= at);
    return heading ? this.#text.slice(...heading[1]) : '';
  }

  #read(part: Part): void {
    const range: [number, number] = [this.#text.length, this.#text.length];
    this.#ranges.set(part, range);
    const children = new Map(part.children.map((child) => [child.element, child]));
    for (const node of part.element.children ?? []) {
      const child = isElement(node) ? children.get(node) : undefined;
      if (child && !child.verdict) this.#read(child);
      if (isElement(node)) continue;
      this.#borders.add(this.#text.length);
      this.#text += bare(node);
      this.#borders.add(this.#text.length);
    }
    range[1] = this.#text.length;
  }
}

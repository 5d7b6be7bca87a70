import type { SnapshotElement } from '../../model/snapshot.js';
import { labelOf, shapeOf } from '../label.js';
import { holds, type Outline, type Part } from '../regions/outline.js';
import { isElement } from '../tree.js';

const PLAIN = /^[a-z_][\w-]*$/i;
/** A page seldom gains a second element with one of these tags. A banner may well be one more `div` or `p`. */
const TELLING_TAG = /^(main|article|h1|nav|header|footer|table|thead|tbody|tfoot|caption|form|time|blockquote)$/;
const NAMING_ATTRIBUTES = ['itemprop', 'data-testid', 'aria-label'];
/** Matching `:has(+ …)` takes time with the square of the number of siblings. */
const MOST_NEIGHBOURS = 200;

/**
 * Builds selectors that hold on to one place of a page when something is put above it. An element is known by a name,
 * by its label or by a neighbour's, and only failing all those by its position, counted from the end.
 */
export class PlaceSelectors {
  readonly #onPage: Census;
  readonly #families = new Map<Part, Census>();
  readonly #headline: Part | undefined;

  /** `mayUse` says which labels are steady enough to go by. Without any, the selectors are standard CSS. */
  constructor(
    { parts }: Outline,
    private readonly mayUse: (label: string) => boolean,
  ) {
    this.#onPage = new Census(parts);
    this.#headline = this.#onPage.sole(['h1']) ? parts.find(({ tag }) => tag === 'h1') : undefined;
  }

  of(target: Part): string {
    const steps: string[] = [];
    let part = target;
    for (; part.parent; part = part.parent) {
      const labels = this.#labelsOf(part, target).filter((selector) => /label\(".*\p{L}/u.test(selector));
      const own = this.#onPage.sole([...namesOf(part.element), ...labels, ...generatedNamesOf(part.element)]);
      if (own) return [own, ...steps].join(' > ');
      steps.unshift(this.#amongSiblings(part, part.parent, target));
    }
    return ['body', ...steps].join(' > ');
  }

  /** A class may well turn up on a price too, so the selector also asks for the shape that the figure has now. */
  ofFigure(target: Part): string {
    const [selector, label] = [this.of(target), byLabel(target.element, shapeOf).slice(tagOf(target.element).length)];
    return label.includes('#') && !selector.split(' > ').at(-1)?.includes(label) ? selector + label : selector;
  }

  #amongSiblings(part: Part, parent: Part, target: Part): string {
    const family = this.#families.get(parent) ?? new Census(parent.children);
    this.#families.set(parent, family);
    const { element } = part;
    const tag = tagOf(element);
    if (holds(part, this.#headline) && part !== this.#headline)
      return family.sole(namesOf(element)) ?? `${tag}:has(h1)`;
    // The steps below tell the way on, so a banner beside an outer box does no harm.
    const byTag = part === target ? [] : [tag];
    const own = family.sole([
      ...namesOf(element),
      ...byTag,
      ...this.#labelsOf(part, target),
      ...generatedNamesOf(element),
    ]);
    if (own) return own;

    const siblings = (parent.element.children ?? []).filter(isElement);
    const index = siblings.indexOf(element);
    const neighbour = (step: number): string | undefined => {
      const other = siblings[index + step];
      const label = other && !other.hidden && this.#isSteady(other) ? [byLabel(other, shapeOf)] : [];
      return other && family.sole([...namesOf(other), ...label]);
    };
    // Should the selector slip after all, the shape of a figure keeps it from taking other text.
    const figure = /\d/.test(labelOf(element)) && this.#isSteady(element) ? byLabel(element, shapeOf) : undefined;
    const [before, after] = [figure && neighbour(-1), siblings.length <= MOST_NEIGHBOURS && neighbour(1)];
    if (before) return `${before} + ${figure}`;
    if (after) return `${figure ?? tag}:has(+ ${after})`;
    return `${figure ?? tag}:nth-last-of-type(${siblings.slice(index).filter((one) => one.tag === element.tag).length})`;
  }

  /** People pick a place because its text changes, so that text names it only where it reads as a caption. */
  #labelsOf(part: Part, target: Part): string[] {
    const { element, opening } = part;
    if (!opening || !this.#isSteady(element) || holds(opening.holder, this.#headline)) return [];
    const isTitle = !holds(target, opening.holder) || (opening.holder.heading !== undefined && part !== opening.holder);
    if (isTitle) return [byLabel(element, shapeOf), byLabel(element)];
    return /\d|[:：]$/.test(labelOf(element)) ? [byLabel(element, shapeOf)] : [];
  }

  #isSteady(element: SnapshotElement): boolean {
    const label = labelOf(element);
    return label !== '' && this.mayUse(label);
  }
}

/** Counts how many of some elements each simple selector matches. */
class Census {
  readonly #counts = new Map<string, number>();

  constructor(parts: readonly Part[]) {
    for (const { element } of parts) {
      const labels = [byLabel(element, shapeOf), byLabel(element)];
      for (const selector of new Set([tagOf(element), ...namesOf(element), ...generatedNamesOf(element), ...labels]))
        this.#counts.set(selector, (this.#counts.get(selector) ?? 0) + 1);
    }
  }

  /** The first that matches just one element. */
  sole(selectors: readonly string[]): string | undefined {
    return selectors.find((selector) => this.#counts.get(selector) === 1);
  }
}

function tagOf({ tag }: SnapshotElement): string {
  return tag.replace(/[^\w-]/gu, '\\$&');
}

function byLabel(element: SnapshotElement, spell = (label: string): string => label): string {
  return `${tagOf(element)}:label("${spell(labelOf(element))}")`;
}

function namesOf(element: SnapshotElement): string[] {
  const steady = allNamesOf(element).filter((name) => !/\d/.test(name));
  return [...steady, ...(TELLING_TAG.test(element.tag) ? [''] : [])].map((name) => tagOf(element) + name);
}

/** A name with a digit was probably made by a build tool, and may not outlast the next deploy. */
function generatedNamesOf(element: SnapshotElement): string[] {
  return allNamesOf(element).flatMap((name) => (/\d/.test(name) && name[0] !== '[' ? tagOf(element) + name : []));
}

function allNamesOf({ attrs = {} }: SnapshotElement): string[] {
  const classes = (attrs.class ?? '').split(/\s+/).filter((name) => PLAIN.test(name));
  const attributes = NAMING_ATTRIBUTES.filter((name) => /^[\p{L}\p{N} _-]{1,40}$/u.test(attrs[name] ?? ''));
  return [
    ...(PLAIN.test(attrs.id ?? '') ? [`#${attrs.id}`] : []),
    ...classes.map((name) => `.${name}`),
    ...attributes.map((name) => `[${name}="${attrs[name]}"]`),
  ];
}

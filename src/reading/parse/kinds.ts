import { compile } from 'css-select';
import { type AnyNode, type Element, isTag } from 'domhandler';
import { hashOf } from '../../model/hash.js';
import { ownTextOf, type ParsedDocument } from './document.js';
import type { Vocabulary } from './template.js';

/** An element's place among its kind. `path` is shared by all that it holds, and `kind` also tells what text it has. */
export interface Kind {
  readonly path: string;
  readonly kind: string;
}

interface Matcher {
  readonly selector: string;
  /** The class that an element needs to match, if the selector ends in one. */
  readonly lastClass: string | undefined;
  matches(element: Element): boolean;
}

/** These never show, and have no kind. */
export const WITHOUT_TEXT = /^(script|style|template|link|meta|title|noscript)$/;
/** Their values, and not only their presence, change how an element is drawn or read. */
const STATE =
  /^(type|role|dir|hidden|popover|aria-(hidden|expanded|selected|disabled|checked|haspopup|modal|live|busy))$/;
const PAINT = /(^|;)\s*(--shiki[\w-]*|color|background[\w-]*)\s*:[^;]*/g;
/** The styles of these can set a few characters above or below the line. */
const MAY_SHIFT = /^(span|small|i|b|em|strong)$/;
const LARGEST_ICON = 64;

/** Sorts elements into kinds. Under one template's styles, the elements of a kind are drawn alike. */
export class KindReader {
  readonly #matchers: Matcher[];
  readonly #named: ReadonlySet<string>;
  readonly #hashes = new Map<string, string>();

  constructor({ selectors, classes, symbols }: Vocabulary) {
    this.#named = new Set([...classes, ...symbols]);
    this.#matchers = selectors.flatMap((selector) => {
      try {
        const lastClass = /(?:^|[\s>+~])\w*\.([\w-]+)(?:[.:][\w-]+|\[[^\]]*\])*$/.exec(selector)?.[1];
        return { selector, lastClass, matches: compile<AnyNode, Element>(selector, { cacheResults: false } as object) };
      } catch {
        // It needs a state that only a person brings about, such as `:focus-visible`.
        return [];
      }
    });
  }

  kindsOf({ elements, body, isScripted }: ParsedDocument): Map<Element, Kind> {
    const kinds = new Map<Element, Kind>();
    const present = new Set(elements.flatMap(classesOf));
    const matchers = this.#matchers.filter(({ lastClass }) => lastClass === undefined || present.has(lastClass));
    const pathOf = (element: Element, outer: string): string => {
      const { name, attribs } = element;
      const own = classesOf(element);
      // A class such as `post-17` would make a kind of each page, and matters only if something names it.
      const classes = own.filter((one) => this.#named.has(one) || (isScripted && !/\d/.test(one)));
      const attributes = Object.keys(attribs).flatMap((attribute) =>
        attribute === 'class' ? [] : stateOf(attribute, attribs[attribute] ?? '', element),
      );
      const matched = matchers.filter(
        ({ lastClass, matches }) => (!lastClass || own.includes(lastClass)) && matches(element),
      );
      return this.#hash(
        `${outer}>${name}.${classes.sort()}[${attributes.sort()}]${matched.map(({ selector }) => selector)}`,
      );
    };
    const visit = (element: Element, outer: string, isInCode: boolean): void => {
      const path = pathOf(element, outer);
      const children = element.children.filter(isTag).filter(({ name }) => !WITHOUT_TEXT.test(name));
      const text = ownTextOf(element).trim();
      const isNumber = isInCode && /^[\d\s]*\d[.:|]?$/.test(text);
      const isShort = MAY_SHIFT.test(element.name) && children.length === 0 && text.length <= 4;
      const holds =
        text === '' ? (children.length > 0 ? 'elements' : 'nothing') : isNumber ? 'number' : isShort ? 'sign' : 'text';
      kinds.set(element, { path, kind: `${path} ${holds}` });
      for (const child of children) visit(child, path, isInCode || /^(pre|code)$/.test(element.name));
    };
    visit(body, pathOf(body.parent as Element, ''), false);
    return kinds;
  }

  #hash(description: string): string {
    const hash = this.#hashes.get(description) ?? hashOf(description).slice(0, 12);
    if (this.#hashes.size < 20_000) this.#hashes.set(description, hash);
    return hash;
  }
}

function classesOf({ attribs }: Element): string[] {
  return attribs.class?.split(/\s+/).filter(Boolean) ?? [];
}

function stateOf(attribute: string, value: string, { name }: Element): string {
  if (attribute === 'style') return `style=${value.replace(PAINT, '').replace(/[1-9]/g, '1')}`;
  if (attribute === 'width' || attribute === 'height')
    return `${attribute}=${Math.min(Number.parseInt(value, 10), LARGEST_ICON)}`;
  if (attribute === 'src' && /frame$/.test(name)) return `src=${URL.parse(value)?.origin}`;
  return STATE.test(attribute) ? `${attribute}=${value}` : attribute;
}

import type { SnapshotElement } from '../../model/snapshot.js';
import { isElement } from '../tree.js';

/** A schema.org object, from JSON-LD or microdata. A page may put any value anywhere. */
export type Thing = Readonly<Record<string, unknown>>;

/** These lead to what the page is about. Other properties, such as `isRelatedTo`, lead away from it. */
const LEADS_ON = ['@graph', 'mainEntity', 'itemListElement', 'item'];
const DEEPEST = 6;

export function valuesOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function thingsIn(value: unknown): Thing[] {
  return valuesOf(value).filter((one): one is Thing => typeof one === 'object' && one !== null);
}

export function hasType(thing: Thing, types: RegExp): boolean {
  return valuesOf(thing['@type']).some((type) => typeof type === 'string' && types.test(type));
}

/** A property's first value as text. An object stands for its own property `inner`, as a person does for their name. */
export function textIn(value: unknown, inner = '@value'): string | undefined {
  const [first] = valuesOf(value);
  const [plain] = typeof first === 'object' && first !== null ? valuesOf((first as Thing)[inner]) : [first];
  return typeof plain === 'string' || typeof plain === 'number' ? String(plain).trim() || undefined : undefined;
}

/** The things that a page describes: those in its JSON-LD, then those in its microdata. */
export function thingsOn(jsonLd: readonly string[], body: SnapshotElement): Thing[] {
  const opened = (value: unknown, depth: number): Thing[] =>
    depth > DEEPEST
      ? []
      : thingsIn(value).flatMap((thing) => [thing, ...LEADS_ON.flatMap((name) => opened(thing[name], depth + 1))]);
  return [...jsonLd.map(parsed), microdataIn(body)].flatMap((value) => opened(value, 0));
}

/** Sites often leave line breaks in strings, or wrap the script in a comment. */
function parsed(script: string): unknown {
  for (const mend of [String, (text: string) => text.replace(/\s/g, ' ').replace(/^[^[{]*(\[CDATA\[[^[{]*)?/, '')]) {
    try {
      return JSON.parse(mend(script).replace(/(\/[/*] ?)?(\]\]>|-->)[\s*/]*$|;\s*$/, ''));
    } catch {
      // A script that cannot be read says nothing.
    }
  }
  return undefined;
}

function microdataIn(body: SnapshotElement): Thing[] {
  const things: Thing[] = [];
  const read = (element: SnapshotElement, outer: Record<string, unknown[]> | undefined): void => {
    const { attrs, children } = element;
    let scope = outer;
    if (attrs?.itemscope !== undefined) {
      scope = Object.assign(Object.create(null), { '@type': [attrs.itemtype] }) as Record<string, unknown[]>;
      if (!outer || attrs.itemprop === undefined) things.push(scope);
    }
    if (outer && attrs?.itemprop !== undefined) {
      const value = scope === outer ? (attrs.content ?? attrs.datetime ?? attrs.href ?? attrs.src) : scope;
      for (const name of attrs.itemprop.split(' ')) {
        outer[name] ??= [];
        outer[name].push(value ?? shortTextOf(element));
      }
    }
    if (children) for (const child of children) if (isElement(child)) read(child, scope);
  };
  read(body, undefined);
  return things;
}

/** A name or a price lies near the surface. The whole of an `articleBody` is not needed. */
function shortTextOf({ children = [] }: SnapshotElement, depth = 0): string {
  const first = depth > 2 ? [] : children.slice(0, 8);
  return first.map((child) => (isElement(child) ? shortTextOf(child, depth + 1) : child)).join('');
}

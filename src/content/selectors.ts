import { createRequire } from 'node:module';
import type { Options } from 'css-select';
import { FreshetError, messageOf } from '../model/errors.js';
import type { Overrides } from '../model/rules.js';
import type { SnapshotElement, SnapshotNode } from '../model/snapshot.js';
import { labelOf, shapeOf } from './label.js';
import { isElement, visibleText } from './tree.js';

type Adapter = NonNullable<Options<SnapshotNode, SnapshotElement>['adapter']>;

/** It is loaded at first use, since most crawls have no selectors. */
const cssSelect = (): typeof import('css-select') => createRequire(import.meta.url)('css-select');

/** freshet's one addition to CSS. In `:label("Sold #")`, the `#` stands for any figure. */
const PSEUDO_CLASSES = {
  label: (element: SnapshotElement, wanted?: string | null): boolean => {
    const label = labelOf(element);
    return [label, shapeOf(label)].includes(wanted?.replace(/^["']|["']$/g, '') ?? '');
  },
};

/** Refuses a selector that cannot be read. */
export function checkSelectors(rules: readonly Overrides[]): void {
  for (const { content, ignore, waitFor } of rules) {
    for (const selector of [content ?? [], ignore ?? []].flat()) check(selector, PSEUDO_CLASSES);
    // Chromium runs this one.
    if (waitFor) check(waitFor, {});
  }
}

function check(selector: string, pseudos: Partial<typeof PSEUDO_CLASSES>): void {
  try {
    if (/[>+~,]\s*$/.test(selector)) throw new Error('it ends too early');
    cssSelect().compile(selector, { pseudos });
  } catch (error) {
    throw new FreshetError('usage', `"${selector}" is not a CSS selector (${messageOf(error).toLowerCase()}).`);
  }
}

/** Selectors run on the snapshot, not in the page, so that a stored snapshot can be read again under a new rule. */
export function select(body: SnapshotElement, selectors: readonly string[]): Set<SnapshotElement> {
  if (selectors.length === 0) return new Set();
  const html: SnapshotElement = { tag: 'html', children: [body] };
  return new Set(
    cssSelect().selectAll(selectors.join(','), [html], { adapter: adapterFor(html), pseudos: PSEUDO_CLASSES }),
  );
}

function adapterFor(root: SnapshotElement): Adapter {
  const parents = new Map<SnapshotNode, SnapshotElement>();
  const childrenOf = (node: SnapshotNode): SnapshotNode[] =>
    isElement(node) ? ((node.children ?? []) as SnapshotNode[]) : [];
  const inOrder = (nodes: SnapshotNode[], found: SnapshotElement[] = []): SnapshotElement[] => {
    for (const element of nodes.filter(isElement)) {
      found.push(element);
      inOrder(childrenOf(element), found);
    }
    return found;
  };
  for (const element of inOrder([root])) {
    for (const child of childrenOf(element).filter(isElement)) parents.set(child, element);
  }
  return {
    isTag: isElement,
    getName: (element) => element.tag,
    getText: visibleText,
    getChildren: childrenOf,
    getParent: (element) => parents.get(element) ?? null,
    getSiblings: (node) => (parents.get(node)?.children ?? [node]) as SnapshotNode[],
    getAttributeValue: (element, name) => element.attrs?.[name],
    hasAttrib: (element, name) => element.attrs?.[name] !== undefined,
    removeSubsets: (nodes) => nodes,
    existsOne: (test, nodes) => inOrder(nodes).some(test),
    findAll: (test, nodes) => inOrder(nodes).filter(test),
    findOne: (test, nodes) => inOrder(nodes).find(test) ?? null,
  };
}

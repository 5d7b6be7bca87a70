import { hashOf } from '../model/hash.js';
import type { SnapshotElement, SnapshotNode } from '../model/snapshot.js';

export const NOT_RENDERED_AS_TEXT = new Set(['select', 'textarea', 'video', 'audio', 'canvas']);

export function isElement(node: SnapshotNode): node is SnapshotElement {
  return typeof node !== 'string';
}

export function visibleChildren(element: SnapshotElement): SnapshotElement[] {
  return (element.children ?? []).filter((child): child is SnapshotElement => isElement(child) && !child.hidden);
}

/** The visible descendants that pass a test, in document order, without looking inside those or inside `skip`. */
export function findAll(
  root: SnapshotElement,
  test: (element: SnapshotElement) => boolean,
  skip: (element: SnapshotElement) => boolean = () => false,
): SnapshotElement[] {
  const found: SnapshotElement[] = [];
  const search = (parent: SnapshotElement): void => {
    for (const child of visibleChildren(parent)) {
      if (test(child)) found.push(child);
      else if (!skip(child)) search(child);
    }
  };
  search(root);
  return found;
}

export function visibleText(node: SnapshotNode): string {
  if (!isElement(node)) return node;
  return node.hidden ? '' : (node.children ?? []).map(visibleText).join('');
}

/** A hash of a page's visible text and targets. It ignores markup. */
export function pageHash(body: SnapshotElement): string {
  const pieces: string[] = [];
  const gather = (node: SnapshotNode): void => {
    if (!isElement(node)) pieces.push(node);
    else if (!node.hidden) {
      const { href, src, alt = '', value = '', 'data-src': lazy } = node.attrs ?? {};
      pieces.push(href ?? lazy ?? src ?? '', alt, value);
      node.children?.forEach(gather);
    }
  };
  gather(body);
  return hashOf(pieces.join(''));
}

export function headingLevel({ tag, attrs }: SnapshotElement): number | undefined {
  if (/^h[1-6]$/.test(tag)) return Number(tag[1]);
  if (attrs?.role !== 'heading') return undefined;
  return /^[1-6]$/.test(attrs['aria-level'] ?? '') ? Number(attrs['aria-level']) : 2;
}

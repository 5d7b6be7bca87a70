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

/** Tags that change what their text says. */
const TELLING_TAG = /^(s|del|strike|sup|sub|rt|option|optgroup)$/;
const TELLING_ATTRIBUTES = [
  'href',
  'src',
  'data-src',
  'alt',
  'value',
  'label',
  'aria-label',
  'title',
  'start',
  'reversed',
];

/** A hash of all that a page says: its visible text, its targets, and the marks and states that content shows. */
export function pageHash(body: SnapshotElement): string {
  const pieces: string[] = [];
  const note = (field: string, value: string | boolean | undefined): void => {
    if (value !== undefined) pieces.push(`\0${field}=${value}\0`);
  };
  const gather = (node: SnapshotNode): void => {
    if (!isElement(node)) {
      pieces.push(node);
      return;
    }
    note('name', node.name);
    if (node.hidden) return;
    const { tag, attrs, children } = node;
    const count = pieces.length;
    if (TELLING_TAG.test(tag)) note('tag', tag);
    if (attrs) for (const name of TELLING_ATTRIBUTES) note(name, attrs[name]);
    for (const field of ['label', 'struck', 'shift', 'before', 'after', 'disabled', 'checked', 'gutter'] as const)
      note(field, node[field]);
    note('formula', node.formula?.tex);
    note('sign', iconSign(node));
    const isMarked = pieces.length > count;
    children?.forEach(gather);
    // Where a mark ends matters as much as where it begins.
    if (isMarked) pieces.push('\0');
  };
  gather(body);
  return hashOf(pieces.join(''));
}

/** The tick or cross that an empty element draws, going by the words in its class or in its symbol's name. */
export function iconSign({ tag, attrs, children }: SnapshotElement): '✓' | '✗' | undefined {
  if (!attrs || (tag !== 'svg' && children?.some((child) => isElement(child) || child.trim() !== ''))) return undefined;
  const names = tag === 'use' ? (attrs.href ?? attrs['xlink:href'])?.split('#')[1] : attrs.class;
  if (!names) return undefined;
  if (/(^|[\s_-])(cross|times|xmark|close|(x|no)(?![\w-])|not-included)($|[\s_-])/i.test(names)) return '✗';
  return /(^|[\s_-])(check|checkmark|tick|yes|included)($|[\s_-])/i.test(names) ? '✓' : undefined;
}

export function headingLevel({ tag, attrs }: SnapshotElement): number | undefined {
  if (/^h[1-6]$/.test(tag)) return Number(tag[1]);
  if (attrs?.role !== 'heading') return undefined;
  return /^[1-6]$/.test(attrs['aria-level'] ?? '') ? Number(attrs['aria-level']) : 2;
}

import { type ChildNode, type Element, isCDATA, isTag, isText } from 'domhandler';
import { parseDocument } from 'htmlparser2';
import { oneLine } from '../../model/printable.js';
import type { SnapshotElement } from '../../model/snapshot.js';
import { Allowance, checkedDepth, type DocumentBody, element } from './elements.js';

const DECLARATION = /^(xmlns(:|$)|xsi:.*location$)/i;

/** A paragraph for each element that has text or attributes, after its name. Undefined if it is no XML. */
export function readXml(text: string): DocumentBody | undefined {
  const roots = parseDocument(text, { xmlMode: true }).children.filter(isTag);
  const allowance = new Allowance();
  let title: string | undefined;
  const convert = (node: Element, depth: number): SnapshotElement => {
    const hasText = node.children.some((child) => !isTag(child) && textIn(child, depth).trim() !== '');
    const own = hasText ? oneLine(node.children.map((child) => textIn(child, depth + 1)).join('')) : '';
    if (node.name === 'title' && depth <= 2) title ??= own;
    const said = [own, attributesOf(node)].filter(Boolean).join(' · ');
    const inner = hasText ? [] : node.children.filter(isTag).map((child) => convert(child, checkedDepth(depth + 1)));
    const line = said === '' ? (inner.length > 0 ? '' : node.name) : `${node.name}: ${said}`;
    if (line !== '') allowance.spend(line.length);
    return element('div', line === '' ? inner : [line, ...inner], { 'data-name': node.name });
  };
  const children = roots.map((root) => convert(root, 0));
  return roots.length > 0 ? { title, children } : undefined;
}

/** Sorted, since their order means nothing. */
function attributesOf({ attribs }: Element): string {
  const names = Object.keys(attribs).filter((name) => !DECLARATION.test(name));
  return names
    .sort()
    .map((name) => `${name} = ${attribs[name]}`)
    .join(' · ');
}

function textIn(node: ChildNode, depth: number): string {
  if (isText(node)) return node.data;
  if (!isTag(node) && !isCDATA(node)) return '';
  const text = node.children.map((child) => textIn(child, checkedDepth(depth + 1))).join('');
  const attributes = isTag(node) && attributesOf(node);
  return attributes ? `${text} (${attributes})` : text;
}

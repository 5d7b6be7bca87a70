import { type AnyNode, type ChildNode, type Document, type Element, isComment, isTag, isText } from 'domhandler';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { hashOf } from '../../model/hash.js';
import { finishStreaming } from './streaming.js';

/** A document as the browser has it before its scripts run. */
export interface ParsedDocument {
  readonly url: string;
  /** What its relative URLs resolve against. */
  readonly base: string;
  readonly root: Document;
  readonly body: Element;
  /** In document order. */
  readonly elements: readonly Element[];
  readonly comments: readonly string[];
  readonly isScripted: boolean;
  /** Equal for documents with the same scripts and styles. */
  readonly key: string;
}

/** A page that is larger or deeper than this is left to the browser, which has the limits for it. */
const MOST_ELEMENTS = 30_000;
const DEEPEST = 150;
const IMPORT = /\b(?:import\s*\(?|from)\s*["']([^"'\s]+\.m?js)["']/g;
const RUNS = /^(|module|importmap|(text|application)\/(x-)?(java|ecma)script)$/i;

export const isRunnable = ({ name, attribs }: Element): boolean =>
  name === 'script' && RUNS.test(attribs.type?.trim() ?? '');

export function textIn(node: AnyNode): string {
  if (isText(node)) return node.data;
  return isTag(node) ? node.children.map(textIn).join('') : '';
}

export function ownTextOf({ children }: Element): string {
  return children.map((child) => (isText(child) ? child.data : '')).join('');
}

export function hasRel({ name, attribs }: Element, rel: string): boolean {
  return name === 'link' && (attribs.rel ?? '').toLowerCase().split(/\s+/).includes(rel);
}

/** Undefined for a document past the limits, or without a body. */
export function parseDocument(html: string, url: string): ParsedDocument | undefined {
  const root = parse(html, { treeAdapter: adapter });
  const written = contentsOf(root);
  if (!written) return undefined;
  const contents = finishStreaming(written.elements) ? contentsOf(root) : written;
  const body = contents?.elements.find(({ name }) => name === 'body');
  if (!contents || !body) return undefined;

  const { elements } = contents;
  const href = elements.find(({ name, attribs }) => name === 'base' && 'href' in attribs)?.attribs.href;
  const base = URL.parse(href ?? '', url)?.href ?? url;
  const code = elements.flatMap((element) => {
    const { name, attribs } = element;
    if (name === 'style') return `${attribs.media} ${hashOf(textIn(element))}`;
    if (isRunnable(element) && attribs.src === undefined)
      return [...textIn(element).matchAll(IMPORT)].map(([, specifier = '']) => String(URL.parse(specifier, base)));
    const target = name === 'script' ? attribs.src : hasRel(element, 'stylesheet') ? attribs.href : undefined;
    return target === undefined ? [] : `${attribs.media} ${URL.parse(target, base)}`;
  });
  const isScripted = elements.some(
    (element) => isRunnable(element) || Object.keys(element.attribs).some((name) => name.startsWith('on')),
  );
  const key = hashOf(JSON.stringify([adapter.getDocumentMode(root), isScripted, [...new Set(code)]]));
  return { url, base, root, body, ...contents, isScripted, key };
}

function contentsOf(root: Document): Pick<ParsedDocument, 'elements' | 'comments'> | undefined {
  const [elements, comments] = [[] as Element[], [] as string[]];
  const gather = (node: ChildNode, depth: number): boolean => {
    if (isComment(node)) comments.push(node.data);
    if (!isTag(node)) return true;
    return (
      elements.push(node) <= MOST_ELEMENTS &&
      depth <= DEEPEST &&
      node.children.every((child) => gather(child, depth + 1))
    );
  };
  return root.children.every((child) => gather(child, 0)) ? { elements, comments } : undefined;
}

import type { Snapshot, SnapshotNode } from '../../model/snapshot.js';
import { escaped } from '../markup.js';

const VOID = /^(area|br|col|hr|img|input|source|track|wbr)$/;
const LEFT_OUT = /^(script|style|link|meta|base|template|title|noscript|object|embed|animate|set)$/;
/** These become a `<div>`, since a parser would read their content as raw text or drop it. */
const AS_DIVISION = /^(html|body|iframe|frame|frameset|plaintext|xmp|noembed|noframes)$/;
const NAME = /^[a-z][\w:.-]*$/i;

/** A snapshot as a document that holds no script. Shadow roots and frames are inlined, and hidden parts have no text. */
export function renderedHtml({ title, body }: Snapshot): string {
  const head = `<meta charset="utf-8"><title>${escaped(title)}</title>`;
  return `<!doctype html><html><head>${head}</head><body>${(body.children ?? []).map(htmlOf).join('')}</body></html>\n`;
}

function htmlOf(node: SnapshotNode): string {
  if (typeof node === 'string') return escaped(node);
  if (LEFT_OUT.test(node.tag)) return '';
  const tag = NAME.test(node.tag) && !AS_DIVISION.test(node.tag) ? node.tag : 'div';
  const attributes = Object.entries({ ...node.attrs, ...(node.hidden && { hidden: '' }) })
    .filter(
      ([name, value]) => NAME.test(name) && !/^on/i.test(name) && !/^javascript:/i.test(value.replace(/[^!-~]/g, '')),
    )
    .map(([name, value]) => ` ${name}="${escaped(value)}"`);
  const inner = VOID.test(tag) ? '' : `${(node.children ?? []).map(htmlOf).join('')}</${tag}>`;
  return `<${tag}${attributes.join('')}>${inner}`;
}

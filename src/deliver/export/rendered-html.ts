import type { Snapshot, SnapshotElement, SnapshotNode } from '../../model/snapshot.js';
import { escaped } from '../markup.js';

const VOID = /^(area|br|col|hr|img|input|source|track|wbr)$/;
const LEFT_OUT = /^(script|style|link|meta|base|template|title|noscript|object|embed|animate|set)$/;
/** These become a `<div>`, since a parser would read their content as raw text or drop it. */
const AS_DIVISION = /^(html|body|iframe|frame|frameset|plaintext|xmp|noembed|noframes)$/;
const NAME = /^[a-z][\w:.-]*$/i;

/** A snapshot as a document that holds no script. Shadow roots and frames are inlined, and panels are open. */
export function renderedHtml({ title, body }: Snapshot): string {
  const head = `<meta charset="utf-8"><title>${escaped(title)}</title>`;
  return `<!doctype html><html><head>${head}</head><body>${(body.children ?? []).map(htmlOf).join('')}</body></html>\n`;
}

function htmlOf(node: SnapshotNode): string {
  if (typeof node === 'string') return escaped(node);
  if (LEFT_OUT.test(node.tag)) return '';
  const tag = NAME.test(node.tag) && !AS_DIVISION.test(node.tag) ? node.tag : 'div';
  const attributes = Object.entries(attributesOf(node))
    .filter(
      ([name, value]) => NAME.test(name) && !/^on/i.test(name) && !/^javascript:/i.test(value.replace(/[^!-~]/g, '')),
    )
    .map(([name, value]) => ` ${name}="${escaped(value)}"`);
  const inner = VOID.test(tag) ? '' : `${innerHtmlOf(node)}</${tag}>`;
  return `<${tag}${attributes.join('')}>${inner}`;
}

/** The document has no stylesheets and no scripts, so attributes must say what those did. */
function attributesOf({
  tag,
  attrs,
  hidden,
  checked,
  disabled,
  struck,
  shift,
  name,
}: SnapshotElement): Record<string, string> {
  const { hidden: _, checked: wasChecked, ...rest } = attrs ?? {};
  const style = [
    struck && 'text-decoration:line-through',
    shift && `vertical-align:${shift === 'raised' ? 'super' : 'sub'}`,
  ];
  return {
    ...rest,
    ...(hidden && { hidden: '' }),
    ...(tag === 'input' && (checked ?? wasChecked !== undefined) && { checked: '' }),
    ...(disabled && rest['aria-disabled'] === undefined && { disabled: '' }),
    ...(tag === 'svg' && name && { 'aria-label': name }),
    ...((struck || shift) && { style: style.filter(Boolean).join(';') }),
  };
}

function innerHtmlOf({ tag, children = [], formula, checked, before = '', after = '' }: SnapshotElement): string {
  // A browser draws MathML by itself. Any other formula needs its stylesheet.
  if (formula && tag !== 'math') return escaped(`$${formula.tex}$`);
  return (tag === 'label' && checked ? '✓ ' : '') + escaped(before) + children.map(htmlOf).join('') + escaped(after);
}

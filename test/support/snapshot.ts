import { extract } from '../../src/content/extract.js';

const INLINE = new Set(['a', 'b', 'em', 'code', 'span', 'small', 'img', 'br', 'button', 's']);

/** A snapshot element: `h('div.card#id', { href, box, hidden }, ...children)`. */
export function h(name, ...rest) {
  const hasProperties = typeof rest[0] === 'object' && !('tag' in rest[0]);
  const { box, hidden, fixed, ...attrs } = hasProperties ? rest.shift() : {};
  const [selector, id] = name.split('#');
  const [tag, ...classes] = selector.split('.');
  if (classes.length > 0) attrs.class = classes.join(' ');
  if (id) attrs.id = id;
  return { tag, attrs, box, hidden, fixed, inline: INLINE.has(tag) || undefined, children: rest };
}

export const a = (text, href = `https://site.test/${encodeURIComponent(text)}`) => h('a', { href }, text);

export const contentOf = (children, rules = {}) =>
  extract({ title: '', body: h('body', ...children) }, { content: [], ignore: [], ...rules });

export const paragraphs = (...texts) => texts.map((text) => ({ kind: 'paragraph', markdown: text, text }));

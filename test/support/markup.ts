import { diffContents } from '../../src/content/compare/diff.js';
import { extract } from '../../src/content/extract.js';
import { parseDocument } from '../../src/reading/parse/document.js';
import { draw } from '../../src/reading/parse/draw.js';

const INLINE = /^(a|b|br|button|del|em|i|img|ins|s|select|small|span|strong|sup|time)$/;

/** The content of a page without style sheets, read without a browser. `flex` lays an element's children out as blocks. */
export function contentIn(body, { head = '', lang = 'en', url = 'https://shop.test/page' } = {}) {
  const html = `<!doctype html><html lang="${lang}"><title>Shop</title>${head}<main>${body}</main>`;
  const lookOf = ({ name, parent }) => {
    if (/^(script|meta|link)$/.test(name)) return undefined;
    const inline = (INLINE.test(name) && parent.attribs.flex === undefined) || undefined;
    return { marks: { inline }, boxes: [], showsText: true, isNamed: false, isRemoved: false };
  };
  return extract(draw(parseDocument(html, url), lookOf), { content: ['main'], ignore: [] });
}

export const diffIn = (before, after, options) => diffContents(contentIn(before, options), contentIn(after, options));

export const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;

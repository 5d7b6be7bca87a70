import type { SnapshotElement } from '../../model/snapshot.js';
import { percentDecoded } from '../../model/url.js';
import { findAll, visibleText } from '../tree.js';

const SIGNS_ALONE = /^([\s#¶§🔗↩\u200b]|\p{Variation_Selector})*$/u;
const HASH_ROUTE = /^[/!]/;

/** Whether a link is only a sign that leads to a place in a page, as a heading's permalink is. */
export function isPermalink(element: SnapshotElement): boolean {
  if (element.tag !== 'a' || !element.attrs?.href?.includes('#')) return false;
  return SIGNS_ALONE.test(visibleText(element)) && findAll(element, ({ tag }) => tag === 'img').length === 0;
}

/** The fragment that leads to an element. */
export function idOf({ tag, attrs }: SnapshotElement): string | undefined {
  return attrs?.id || (tag === 'a' && attrs?.name) || undefined;
}

/** The fragment that leads to a heading. `preceding` is the last id that was passed since any text. */
export function anchorOf(heading: SnapshotElement, preceding: string | undefined, pageUrl = ''): string | undefined {
  const [page = '', route = ''] = pageUrl.split(/#(.*)/);
  const links = descendants(heading).flatMap((link) => {
    const [target, fragment] = link.tag === 'a' ? (link.attrs?.href?.split(/#(.*)/) ?? []) : [];
    return fragment && (target === page || page === '') ? [{ link, fragment: percentDecoded(fragment) }] : [];
  });
  const own = idOf(heading);
  // In an app with hash routes, a bare id would lead to another page.
  const routed = links.find(
    ({ fragment }) =>
      HASH_ROUTE.test(fragment) &&
      /.[?#]/.test(fragment) &&
      (own ? fragment.endsWith(own) : fragment.startsWith(percentDecoded(route))),
  );
  const plain = links.filter(({ fragment }) => !HASH_ROUTE.test(fragment));
  return (
    routed?.fragment ??
    own ??
    plain.find(({ link }) => isPermalink(link))?.fragment ??
    descendants(heading).map(idOf).find(Boolean) ??
    preceding ??
    plain.find(({ link }) => visibleText(link).trim() === visibleText(heading).trim())?.fragment
  );
}

/** A permalink may be hidden until the pointer is over its heading. An icon's ids name only its own parts. */
function descendants(element: SnapshotElement): SnapshotElement[] {
  return (element.children ?? []).flatMap((child) =>
    typeof child === 'string' || child.tag === 'svg' ? [] : [child, ...descendants(child)],
  );
}

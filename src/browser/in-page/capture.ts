import type { LIMITS } from '../../model/limits.js';
import type { Link, Snapshot, SnapshotElement, SnapshotNode } from '../../model/snapshot.js';

export type Captured =
  | Pick<Snapshot, 'url' | 'title' | 'directives' | 'body' | 'links' | 'listings' | 'bundle' | 'canonical' | 'reloads'>
  | { readonly overLimit: string };

/** Takes the whole page in one call, as the JSON of a `Captured`. It needs no toolkit. */
export function capture(_: unknown, limits: typeof LIMITS, robotName: string): string {
  type Draft = { -readonly [Key in keyof SnapshotElement]: SnapshotElement[Key] } & { children?: SnapshotNode[] };
  const WITHOUT_TEXT = /^(script|style|template|link|meta|object|title)$/;
  const runsScripts = matchMedia('(scripting: enabled)').matches;
  const SKIPPED_ATTRIBUTE = /^(style|on.*|srcset|sizes|srcdoc|d|data-v-.*)$/;
  const FOLD_NAME = /accordion[\w-]*(body|content|panel|text|collapse)|\btab-pane\b|faq[\w-]*answer/i;
  const MAX_ATTRIBUTE_LENGTH = 500;
  const MIN_CARD_HEIGHT = 60;
  const links: Link[] = [];
  let elements = 0;
  let characters = 0;

  const absolute = (element: Element, name: string, value: string): string =>
    // The property encodes a query string in the document's encoding, which `URL` does not know.
    typeof Reflect.get(element, name) === 'string'
      ? Reflect.get(element, name)
      : (URL.parse(value, element.baseURI)?.href ?? '');

  const attributesOf = (element: Element): Record<string, string> | undefined => {
    let attrs: Record<string, string> | undefined;
    for (const name of element.getAttributeNames()) {
      if (SKIPPED_ATTRIBUTE.test(name)) continue;
      const written = element.getAttribute(name) ?? '';
      const isUrl = name === 'href' || name === 'src' || name === 'data-src';
      const value = isUrl ? absolute(element, name, written) : written.slice(0, MAX_ATTRIBUTE_LENGTH);
      const isLocal = value.startsWith('data:') || (value.startsWith('file:') && location.protocol !== 'file:');
      if (isUrl && (isLocal || value.length > limits.urlLength)) continue;
      attrs ??= {};
      attrs[name] = value;
      characters += value.length;
    }
    return attrs;
  };

  /** The children as rendered: a shadow root, a slot's nodes or a frame's body in place of the element's own. */
  const renderedChildren = (element: Element): Node[] => {
    if (element.localName === 'slot') {
      const assigned = (element as HTMLSlotElement).assignedNodes?.() ?? [];
      if (assigned.length > 0) return assigned;
    }
    if (element.localName === 'iframe' || element.localName === 'frame') {
      const body = (element as HTMLIFrameElement).contentDocument?.body;
      return body ? [body] : [];
    }
    const nodes: Node[] = [];
    for (let node = (element.shadowRoot ?? element).firstChild; node; node = node.nextSibling) nodes.push(node);
    return nodes;
  };

  const root = document.body ?? document.documentElement;
  const bodyFontSize = getComputedStyle(root).fontSize;
  const hasOwnText = (element: Element): boolean => {
    for (let node = element.firstChild; node; node = node.nextSibling)
      if (node.nodeType === Node.TEXT_NODE && /\S/.test((node as Text).data)) return true;
    return false;
  };

  /** The ids of tab panels and collapsed sections. They are content, although it takes a click to show them. */
  const unfoldable = new Set(
    [...document.querySelectorAll(':is([role=tab], [aria-expanded=false]):not([aria-haspopup])[aria-controls]')].map(
      (control) => control.getAttribute('aria-controls'),
    ),
  );
  const isFolded = (element: Element): boolean =>
    element.getAttribute('role') === 'tabpanel' ||
    ((unfoldable.has(element.id) || FOLD_NAME.test(element.getAttribute('class') ?? '')) &&
      element.querySelectorAll('a, input, button').length < 3);

  /** An element that is about to fade or slide in does not count as hidden. */
  const isAtRest = (element: Element, style: CSSStyleDeclaration): boolean =>
    element.childElementCount === 0 &&
    style.transitionDuration === '0s' &&
    style.animationName === 'none' &&
    style.transform === 'none';

  const place = (element: Element, draft: Draft, style: CSSStyleDeclaration): void => {
    const { x, y, width, height } = element.getBoundingClientRect();
    // An inline block may be a word, or a whole card or column. Only the large ones get a box.
    if (style.display.startsWith('inline') && (height < MIN_CARD_HEIGHT || element.childElementCount === 0)) {
      draft.inline = true;
      return;
    }
    draft.box = [Math.round(x + scrollX), Math.round(y + scrollY), Math.round(width), Math.round(height)];
    const { position } = style;
    if (position === 'fixed') draft.fixed = true;
    const isClipped = height <= 1 && style.overflow !== 'visible' && (width <= 1 || isAtRest(element, style));
    const isOffPage = position === 'absolute' && Math.min(x + scrollX + width, y + scrollY + height) < -500;
    if (isClipped || isOffPage) draft.hidden = true;
    else if (style.whiteSpaceCollapse === 'preserve' && /mono|courier/i.test(style.fontFamily))
      draft.preformatted = true;
  };

  /** Records how an element is rendered. Returns whether its own text can be seen. */
  const describe = (element: Element, draft: Draft): boolean => {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') {
      if (!isFolded(element)) draft.hidden = true;
    } else if (display === 'inline' || display === 'contents' || display.startsWith('ruby') || display === 'math')
      draft.inline = true;
    else place(element, draft, style);
    if (draft.hidden || style.visibility !== 'visible') return false;
    if (!hasOwnText(element)) return true;
    const { fontSize } = style;
    if (fontSize !== bodyFontSize) draft.fontSize = Math.round(Number.parseFloat(fontSize));
    return draft.fontSize !== 0 && !(style.opacity === '0' && isAtRest(element, style));
  };

  const copy = (element: Element): Draft => ({ tag: element.localName, attrs: attributesOf(element) });
  const body = { ...copy(root), fontSize: Math.round(Number.parseFloat(bodyFontSize)) };
  const stack: { node: Node; parent: Draft; depth: number; unseen: boolean; showsText: boolean }[] = [];
  const enter = (element: Element, parent: Draft, depth: number, unseen: boolean, showsText: boolean): void => {
    for (const node of renderedChildren(element).reverse()) stack.push({ node, parent, depth, unseen, showsText });
  };
  const append = (parent: Draft, child: SnapshotNode): void => {
    parent.children ??= [];
    parent.children.push(child);
  };
  enter(root, body, 1, false, true);

  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, parent, depth, unseen, showsText } = next;
    if (node.nodeType === Node.TEXT_NODE && showsText) {
      append(parent, (node as Text).data);
      characters += (node as Text).length;
    } else if (node.nodeType === Node.ELEMENT_NODE) {
      const element = node as Element;
      const draft = copy(element);
      const hasNoText = WITHOUT_TEXT.test(draft.tag) || (runsScripts && draft.tag === 'noscript');
      if (unseen || hasNoText) draft.hidden = true;
      const showsOwnText = !draft.hidden && describe(element, draft);
      if (draft.tag === 'img' && !showsOwnText) draft.hidden = true;
      const href = draft.tag === 'a' || draft.tag === 'area' ? draft.attrs?.href : undefined;
      if (href && links.length < limits.linksPerPage) {
        const { 'aria-label': label, title } = draft.attrs ?? {};
        const text = element.textContent?.trim() || label || title || element.querySelector('img')?.alt || '';
        links.push({ url: href, text: text.replace(/\s+/g, ' ').slice(0, 200) });
      }
      const isKept = depth <= limits.nesting;
      if (isKept) append(parent, draft);
      else if (showsOwnText && !draft.inline) append(parent, { tag: 'br', inline: true });
      // ../frames.ts has captured each cross-origin frame separately, and stored the result on its element.
      const framed = (element as { freshetFrame?: Pick<Snapshot, 'body' | 'links'> }).freshetFrame;
      if (framed && isKept) {
        append(draft, framed.body);
        for (const link of framed.links.slice(0, limits.linksPerPage - links.length)) links.push(link);
      }
      if (!hasNoText) enter(element, isKept ? draft : parent, depth + 1, draft.hidden === true, showsOwnText);
      elements++;
    }
    if (elements > limits.elementsPerPage) return JSON.stringify({ overLimit: `${limits.elementsPerPage} elements` });
    if (characters > limits.charactersPerPage)
      return JSON.stringify({ overLimit: `${limits.charactersPerPage} characters` });
  }

  const directives = [...document.querySelectorAll(`meta[name=robots i], meta[name=${robotName} i]`)].flatMap((meta) =>
    (meta.getAttribute('content') ?? '').toLowerCase().split(/\s*,\s*/),
  );
  const FEEDS = 'link[rel~=alternate i]:is([type*=rss i], [type*=atom i], [type*="feed+json" i])';
  const listings = [...document.querySelectorAll<HTMLLinkElement>(`${FEEDS}, link[rel~=sitemap i]`)]
    .slice(0, limits.feedsPerHost)
    .map((link) => ({ url: link.href, kind: link.matches(FEEDS) ? 'feed' : 'sitemap' }));
  const BUILD = /[./-](?=[\w-]*\d|[a-z]*[A-Z])[\w-]{7,}\.m?js$|\.m?js\?(v|ver|version|hash|build|id)=/;
  const bundle = [...document.scripts]
    .map(({ src }) => src)
    .find((src) => src.startsWith(`${location.origin}/`) && src.length < 500 && BUILD.test(src));
  const title = document.title.slice(0, 1000);
  const canonical = document.querySelector<HTMLLinkElement>('link[rel~=canonical i]')?.href.slice(0, limits.urlLength);
  const reloads = document.querySelector('meta[http-equiv=refresh i]') ? true : undefined;
  return JSON.stringify({ url: location.href, title, directives, body, links, listings, bundle, canonical, reloads });
}

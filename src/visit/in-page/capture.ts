import type { LIMITS } from '../../model/limits.js';
import type { Link, Snapshot, SnapshotElement, SnapshotNode } from '../../model/snapshot.js';

export type Captured =
  Pick<Snapshot, 'url' | 'title' | 'directives' | 'body' | 'links' | 'listings'> | { readonly overLimit: string };

/**
 * Takes the whole page in one call, as the JSON of a `Captured`.
 * Runs in the isolated world, where the page cannot have replaced the built-ins, and may use nothing from outside this function.
 */
export function capture(limits: typeof LIMITS, robotName: string): string {
  type Draft = { -readonly [Key in keyof SnapshotElement]: SnapshotElement[Key] } & { children?: SnapshotNode[] };
  const WITHOUT_TEXT = /^(script|style|noscript|template|link|meta|object)$/;
  const SKIPPED_ATTRIBUTE = /^(style|on.*|srcset|sizes|srcdoc|d|data-v-.*)$/;
  const LONGEST_ATTRIBUTE = 500;
  const links: Link[] = [];
  let elements = 0;
  let characters = 0;

  const absolute = (element: Element, name: string, value: string): string =>
    // The property knows the document's encoding, which decides the bytes of a query.
    typeof Reflect.get(element, name) === 'string'
      ? Reflect.get(element, name)
      : (URL.parse(value, element.baseURI)?.href ?? '');

  const attributesOf = (element: Element): Record<string, string> | undefined => {
    let attrs: Record<string, string> | undefined;
    for (const name of element.getAttributeNames()) {
      if (SKIPPED_ATTRIBUTE.test(name)) continue;
      const written = element.getAttribute(name) ?? '';
      const isUrl = name === 'href' || name === 'src';
      const value = isUrl ? absolute(element, name, written) : written.slice(0, LONGEST_ATTRIBUTE);
      if (isUrl && (value.length > limits.urlLength || value.startsWith('data:'))) continue;
      attrs ??= {};
      attrs[name] = value;
      characters += value.length;
    }
    return attrs;
  };

  /** The children as they are drawn: a shadow root, a slot's nodes or a frame's body in place of the element's own. */
  const drawnChildren = (element: Element): Node[] => {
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

  /** Marks how an element is drawn. Returns whether its own text can be seen. */
  const describe = (element: Element, draft: Draft): boolean => {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') draft.hidden = true;
    else if (display.startsWith('inline') || display === 'contents' || display.startsWith('ruby') || display === 'math')
      draft.inline = true;
    else {
      const { x, y, width, height } = element.getBoundingClientRect();
      draft.box = [Math.round(x + scrollX), Math.round(y + scrollY), Math.round(width), Math.round(height)];
      if (style.position === 'fixed') draft.fixed = true;
      const isClippedAway = width <= 1 && height <= 1 && style.overflow !== 'visible';
      if (isClippedAway || (x + scrollX + width < -500 && style.position === 'absolute')) draft.hidden = true;
    }
    return !draft.hidden && style.visibility === 'visible';
  };

  const copy = (element: Element): Draft => ({ tag: element.localName, attrs: attributesOf(element) });
  const root = document.body ?? document.documentElement;
  const body = copy(root);
  const stack: { node: Node; parent: Draft; depth: number; unseen: boolean; showsText: boolean }[] = [];
  const enter = (element: Element, parent: Draft, depth: number, unseen: boolean, showsText: boolean): void => {
    for (const node of drawnChildren(element).reverse()) stack.push({ node, parent, depth, unseen, showsText });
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
      const isSilent = WITHOUT_TEXT.test(draft.tag);
      if (unseen || isSilent) draft.hidden = true;
      const showsOwnText = !draft.hidden && describe(element, draft);
      if (draft.tag === 'img' && !showsOwnText) draft.hidden = true;
      const href = draft.tag === 'a' || draft.tag === 'area' ? draft.attrs?.href : undefined;
      if (href && links.length < limits.linksPerPage) {
        links.push({ url: href, text: (element.textContent ?? '').replace(/\s+/g, ' ').trim().slice(0, 200) });
      }
      const isKept = depth <= limits.nesting;
      if (isKept) append(parent, draft);
      else if (showsOwnText && !draft.inline) append(parent, { tag: 'br', inline: true });
      if (!isSilent) enter(element, isKept ? draft : parent, depth + 1, draft.hidden === true, showsOwnText);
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
  const title = document.title.slice(0, 1000);
  return JSON.stringify({ url: location.href, title, directives, body, links, listings });
}

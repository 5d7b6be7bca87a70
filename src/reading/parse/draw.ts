import { type Element, isTag, isText } from 'domhandler';
import { impliedTarget } from '../../model/implied-links.js';
import { LIMITS } from '../../model/limits.js';
import { ROBOT_NAME } from '../../model/product.js';
import {
  CAPTURE_VERSION,
  type Declarations,
  type Link,
  type Snapshot,
  type SnapshotElement,
  type SnapshotNode,
} from '../../model/snapshot.js';
import { hasRel, type ParsedDocument, textIn } from './document.js';
import type { Look } from './template.js';

// This follows browser/in-page/capture, which runs in the page and so can share no code. Every checked render compares the two.

const SKIPPED_ATTRIBUTE = /^(style|on.*|srcset|sizes|srcdoc|d|data-v-.*)$/;
const MAX_ATTRIBUTE_LENGTH = 500;
const LONGEST_NAME = 80;
const FEED = /rss|atom|feed\+json/i;
const BUILD = /[./-](?=[\w-]*\d|[a-z]*[A-Z])[\w-]{7,}\.m?js$|\.m?js\?(v|ver|version|hash|build|id)=/;
const DESCRIBES = /^(description|author$|date|dc\.|dcterms\.|og:|article:|product:|twitter:(description|image)$)/;
const HTML = 'http://www.w3.org/1999/xhtml';

const collapsed = (text: string): string => text.replace(/[ \t\n\r\f]+/g, ' ').trim();

/** Makes the snapshot that a render would. `lookOf` gives nothing for an element that never shows, such as a script. */
export function draw(document: ParsedDocument, lookOf: (element: Element) => Look | undefined): Snapshot {
  const links: Link[] = [];
  const drawn = new Map<Look, number>();
  const noteImpliedLink = (element: Element): void => {
    const target = impliedTarget(element.name, (name) => element.attribs[name], selectOf(element)?.attribs.onchange);
    const url = target && URL.parse(target, document.base)?.href;
    if (!url || url.length > LIMITS.urlLength || links.length >= LIMITS.linksPerPage) return;
    const text = textIn(element).trim() || element.attribs.title || '';
    links.push({ url, text: text.replace(/\s+/g, ' ').slice(0, 200) });
  };
  const drawElement = (element: Element): SnapshotElement | undefined => {
    const { name: tag } = element;
    const [attrs, look] = [attributesOf(element, document.base), lookOf(element)];
    if (!look) return { tag, attrs, hidden: true };
    if (look.isRemoved) return undefined;
    if ((tag === 'a' || tag === 'area') && attrs?.href && links.length < LIMITS.linksPerPage)
      links.push({ url: attrs.href, text: labelOf(element).replace(/\s+/g, ' ').slice(0, 200) });
    if (tag === 'option') noteImpliedLink(element);
    const ordinal = drawn.get(look) ?? 0;
    drawn.set(look, ordinal + 1);
    const children = element.children.flatMap((child): SnapshotNode | [] => {
      if (isText(child)) return look.showsText ? child.data : [];
      return (isTag(child) && drawElement(child)) || [];
    });
    const name = look.isNamed ? nameOf(element) : undefined;
    const box = look.boxes[ordinal] ?? look.boxes.at(-1);
    return { tag, attrs, ...look.marks, box, name, children: children.length > 0 ? children : undefined };
  };
  const body = drawElement(document.body) as SnapshotElement;
  for (const element of document.elements) if (element.name === 'link') noteImpliedLink(element);
  const declarations = declarationsOf(document);
  return { ...headOf(document), declarations, capture: CAPTURE_VERSION, status: 200, failedInputs: [], body, links };
}

function attributesOf(element: Element, base: string): Record<string, string> | undefined {
  let attrs: Record<string, string> | undefined;
  for (const { name: local, prefix, value: written } of element.attributes) {
    const name = prefix ? `${prefix}:${local}` : local;
    if (SKIPPED_ATTRIBUTE.test(name)) continue;
    const isUrl = name === 'href' || name === 'src' || name === 'data-src';
    const value = isUrl
      ? (URL.parse(written, base)?.href ?? (name === 'data-src' ? '' : written))
      : written.slice(0, MAX_ATTRIBUTE_LENGTH);
    if (isUrl && (/^(data|file):/.test(value) || value.length > LIMITS.urlLength)) continue;
    attrs ??= {};
    attrs[name] = value;
  }
  return attrs;
}

function selectOf({ parent }: Element): Element | undefined {
  if (!parent || !isTag(parent)) return undefined;
  return parent.name === 'select' ? parent : selectOf(parent);
}

function labelOf(link: Element): string {
  const imageIn = (element: Element): Element | undefined =>
    element.name === 'img' ? element : element.children.filter(isTag).map(imageIn).find(Boolean);
  return textIn(link).trim() || link.attribs['aria-label'] || link.attribs.title || imageIn(link)?.attribs.alt || '';
}

function nameOf(element: Element): string | undefined {
  const title =
    element.name === 'svg' ? element.children.filter(isTag).find(({ name }) => name === 'title') : undefined;
  const text = textIn(title ?? element).trim();
  return text !== '' && (title || text.length <= LONGEST_NAME) ? text : undefined;
}

function headOf({
  url,
  base,
  elements,
}: ParsedDocument): Pick<Snapshot, 'url' | 'title' | 'directives' | 'listings' | 'bundle' | 'canonical'> {
  const absolute = (written = ''): string => URL.parse(written, base)?.href ?? written;
  const directives = elements
    .filter(
      ({ name, attribs }) => name === 'meta' && ['robots', ROBOT_NAME].includes(attribs.name?.toLowerCase() ?? ''),
    )
    .flatMap(({ attribs }) => (attribs.content ?? '').toLowerCase().split(/\s*,\s*/));
  const isFeed = (link: Element): boolean => hasRel(link, 'alternate') && FEED.test(link.attribs.type ?? '');
  const listings = elements
    .filter((element) => isFeed(element) || hasRel(element, 'sitemap'))
    .slice(0, LIMITS.feedsPerHost)
    .map((link) => ({ url: absolute(link.attribs.href), kind: isFeed(link) ? 'feed' : 'sitemap' }) as const);
  const { origin } = new URL(url);
  const bundle = elements
    .flatMap(({ name, attribs }) => (name === 'script' && attribs.src ? absolute(attribs.src) : []))
    .find((src) => src.startsWith(`${origin}/`) && src.length < 500 && BUILD.test(src));
  const title = elements.find(({ name, namespace }) => name === 'title' && namespace === HTML);
  const canonical = elements.find((element) => hasRel(element, 'canonical'));
  return {
    url,
    title: title ? collapsed(textIn(title)).slice(0, 1000) : '',
    directives,
    listings,
    bundle,
    canonical: canonical && absolute(canonical.attribs.href).slice(0, LIMITS.urlLength),
  };
}

function declarationsOf({ elements }: ParsedDocument): Declarations {
  const meta = elements
    .filter(({ name, attribs }) => name === 'meta' && 'content' in attribs)
    .map(({ attribs: { property, name, itemprop = '', content = '' } }) => {
      return [(property ?? name ?? itemprop).toLowerCase(), content.slice(0, LIMITS.metaCharacters)] as const;
    })
    .filter(([name]) => name.length < 50 && DESCRIBES.test(name))
    .slice(0, LIMITS.metaTags);
  const jsonLd = elements
    .filter(({ name, attribs }) => name === 'script' && attribs.type?.toLowerCase() === 'application/ld+json')
    .map(textIn)
    .filter(({ length }) => length <= LIMITS.jsonLdCharacters)
    .slice(0, LIMITS.jsonLdScripts);
  return { language: elements[0]?.attribs.lang?.slice(0, 35), meta, jsonLd };
}

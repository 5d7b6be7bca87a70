import { impliedTarget } from '../../../model/implied-links.js';
import type { LIMITS } from '../../../model/limits.js';
import type { Formula, Link, Snapshot, SnapshotNode } from '../../../model/snapshot.js';
import type { Toolkit } from '../toolkit.js';
import { findFormulas } from './formulas.js';
import { type Head, readHead } from './head.js';
import { type Draft, layoutReader, type Sight } from './layout.js';
import { markReader } from './marks.js';
import { texOfMathml } from './mathml.js';
import { labelPanels, markColumns } from './panel-marks.js';
import { panelFinder } from './panels.js';
import { findStyleTargets, type Scope } from './style-rules.js';
import { trackUnopened } from './unopened.js';

interface Page extends Head, Pick<Snapshot, 'body' | 'links'> {
  /** The labels of the controls whose panels are not drawn until they are pressed. */
  readonly unopened?: readonly string[];
}

export type Captured = Page | { readonly overLimit: string };

/** `capture` runs in the page, where it has no imports, so it takes these as arguments. */
export const CAPTURE_PARTS = [
  readHead,
  layoutReader,
  markReader,
  panelFinder,
  labelPanels,
  markColumns,
  findStyleTargets,
  findFormulas,
  texOfMathml,
  trackUnopened,
  impliedTarget,
] as const;

/** Takes the whole page in one call, as the JSON of a `Captured`. A saved page has no toolkit. */
export function capture(
  tools: Toolkit | null,
  limits: typeof LIMITS,
  robotName: string,
  ...parts: typeof CAPTURE_PARTS
): string {
  const [
    headOf,
    newLayout,
    newMarks,
    newPanels,
    label,
    addColumns,
    styleTargetsIn,
    formulasIn,
    texOf,
    newUnopened,
    targetOf,
  ] = parts;
  // ../limit-layout.ts has kept such a page from being drawn.
  if (document.getElementsByTagName('*').length > limits.elementsPerPage)
    return JSON.stringify({ overLimit: `${limits.elementsPerPage} elements` });
  const WITHOUT_TEXT = /^(script|style|template|link|meta|object|title)$/;
  const runsScripts = matchMedia('(scripting: enabled)').matches;
  const SKIPPED_ATTRIBUTE = /^(style|on.*|srcset|sizes|srcdoc|d|data-v-.*)$/;
  const MAX_ATTRIBUTE_LENGTH = 500;
  const SHOWN: Sight = { isHidden: false, showsText: true, isUndisplayed: false, isVeiled: false, wasHidden: false };
  const HIDDEN: Sight = { ...SHOWN, isHidden: true, showsText: false, wasHidden: true };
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

  const notes = tools?.notes ?? {};
  const panels = newPanels();
  const formulas = new Map<Element, Formula>();
  const generating = new Set<Element>();
  const scan = (scope: Scope): void => {
    const targets = styleTargetsIn(scope, notes);
    for (const element of targets.generating) generating.add(element);
    for (const [element, formula] of formulasIn(scope, tools, texOf)) formulas.set(element, formula);
    panels.scan(scope, targets.switched);
  };

  /** The drafts of the panels and their controls. */
  const drafts = new Map<Element, Draft>();
  // A panel whose controls are all hidden is for screens of another size.
  const opens = (element: Element, style: CSSStyleDeclaration): boolean =>
    panels.controlsOf.get(element)?.some((control) => !drafts.get(control)?.hidden) || panels.wouldOpen(element, style);
  const root = document.body ?? document.documentElement;
  const bodyFontSize = getComputedStyle(root).fontSize;
  const layout = newLayout(bodyFontSize, opens);
  const marks = newMarks();
  const unopened = tools ? newUnopened(tools.notes) : undefined;

  const describe = (element: Element, draft: Draft, outer: Sight): Sight => {
    const control = panels.controls.get(element);
    const isPanel = panels.controlsOf.has(element);
    if (control || isPanel) drafts.set(element, draft);
    if (outer.isHidden) {
      draft.hidden = true;
      return HIDDEN;
    }
    const style = getComputedStyle(element);
    const sight = layout.describe(element, draft, style, outer);
    if (draft.hidden) return sight;
    const inner = element.shadowRoot ?? (draft.tag.endsWith('frame') && (element as HTMLIFrameElement).contentDocument);
    if (inner) scan(inner);
    if (!sight.showsText) return sight;
    if (control || draft.tag === 'summary') draft.opens = 'fold';
    if (isPanel) draft.panel = true;
    marks.mark(element, draft, style);
    if (generating.has(element)) marks.markGenerated(element, draft);
    const formula = formulas.get(element);
    if (formula) draft.formula = formula;
    characters += (formula?.tex.length ?? 0) + (draft.before?.length ?? 0) + (draft.after?.length ?? 0);
    return sight;
  };

  const noteImpliedLink = (element: Element): void => {
    const onChange = element.closest('select')?.getAttribute('onchange') ?? '';
    const target = targetOf(element.localName, (name) => element.getAttribute(name), onChange);
    const url = target && URL.parse(target, element.baseURI)?.href;
    if (!url || url.length > limits.urlLength || links.length >= limits.linksPerPage) return;
    const text = element.textContent?.trim() || element.getAttribute('title') || '';
    links.push({ url, text: text.replace(/\s+/g, ' ').slice(0, 200) });
  };

  const noteLink = (element: Element, { tag, attrs = {} }: Draft): void => {
    if (tag === 'option') noteImpliedLink(element);
    if ((tag !== 'a' && tag !== 'area') || !attrs.href || links.length >= limits.linksPerPage) return;
    const text = element.textContent?.trim() || attrs['aria-label'] || attrs.title || element.querySelector('img')?.alt;
    links.push({ url: attrs.href, text: (text ?? '').replace(/\s+/g, ' ').slice(0, 200) });
  };

  const copy = (element: Element): Draft => ({ tag: element.localName, attrs: attributesOf(element) });
  const body = { ...copy(root), fontSize: Math.round(Number.parseFloat(bodyFontSize)) };
  const stack: { node: Node; parent: Draft; depth: number; outer: Sight }[] = [];
  const enter = (element: Element, parent: Draft, depth: number, outer: Sight): void => {
    for (const node of renderedChildren(element).reverse()) stack.push({ node, parent, depth, outer });
  };
  const append = (parent: Draft, child: SnapshotNode): void => {
    parent.children ??= [];
    parent.children.push(child);
  };
  scan(document);
  enter(root, body, 1, SHOWN);

  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, parent, depth, outer } = next;
    if (node.nodeType === Node.TEXT_NODE && outer.showsText) {
      append(parent, (node as Text).data);
      characters += (node as Text).length;
    } else if (node.nodeType === Node.ELEMENT_NODE) {
      const element = node as Element;
      const draft = copy(element);
      const hasNoText = WITHOUT_TEXT.test(draft.tag) || (runsScripts && draft.tag === 'noscript');
      let sight = describe(element, draft, hasNoText ? HIDDEN : outer);
      noteLink(element, draft);
      const isKept = depth <= limits.nesting;
      const restored = unopened?.restored.get(element);
      if (restored) {
        if (restored.panel !== element) append(parent, draft);
        append(parent, restored.draft);
      } else if (isKept) append(parent, draft);
      // An element that is merged into its parent cannot carry a mark, so it is read as the first capture read it.
      else if (draft.firstSeen && !parent.firstSeen) sight = draft.firstSeen === 'shown' ? sight : HIDDEN;
      else if (sight.showsText && !draft.inline) append(parent, parent.firstSeen ? ' ' : { tag: 'br', inline: true });
      // ../../frames.ts has captured each cross-origin frame separately, and stored the result on its element.
      const framed = (element as { freshetFrame?: Pick<Snapshot, 'body' | 'links'> }).freshetFrame;
      if (framed && isKept) {
        append(draft, framed.body);
        for (const link of framed.links.slice(0, limits.linksPerPage - links.length)) links.push(link);
      }
      if (!hasNoText) enter(element, isKept ? draft : parent, depth + 1, sight);
      elements++;
    }
    if (elements > limits.elementsPerPage) return JSON.stringify({ overLimit: `${limits.elementsPerPage} elements` });
    if (characters > limits.charactersPerPage)
      return JSON.stringify({ overLimit: `${limits.charactersPerPage} characters` });
  }
  for (const link of document.querySelectorAll('link')) noteImpliedLink(link);
  label(panels, drafts);
  addColumns(panels, drafts);
  return JSON.stringify({ ...headOf(limits, robotName), body, links, unopened: unopened?.offer(panels, drafts) });
}

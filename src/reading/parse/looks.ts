import { type Element, isTag } from 'domhandler';
import { isElement } from '../../content/tree.js';
import type { SnapshotElement } from '../../model/snapshot.js';
import { ownTextOf } from './document.js';
import { type Kind, WITHOUT_TEXT } from './kinds.js';
import type { Look, Template } from './template.js';

/** A script may put this many elements of its own before one of the document's. */
const MOST_INSERTED = 8;
const MOST_BOXES = 4;
const REMOVED: Look = { marks: {}, boxes: [], showsText: false, isNamed: false, isRemoved: true };

/** Pairs a document's elements with those of its render, and gives each its look. */
export function looksIn(body: Element, rendered: SnapshotElement): Map<Element, Look> {
  const looks = new Map<Element, Look>();
  const pair = (element: Element, drawn: SnapshotElement | undefined): void => {
    looks.set(element, drawn ? lookOf(element, drawn) : REMOVED);
    const candidates = (drawn?.children ?? []).filter(isElement).filter(({ tag }) => !WITHOUT_TEXT.test(tag));
    let next = 0;
    for (const child of element.children.filter(isTag).filter(({ name }) => !WITHOUT_TEXT.test(name))) {
      const near = candidates.slice(next, next + MOST_INSERTED);
      const [first] = child.attribs.class?.split(' ') ?? [];
      const tests = [
        ({ attrs }: SnapshotElement): boolean => attrs?.class?.split(' ')[0] === first,
        (): boolean => true,
      ];
      const found = tests
        .map((test) => near.findIndex((one) => one.tag === child.name && test(one)))
        .find((at) => at >= 0);
      pair(child, found === undefined ? undefined : near[found]);
      next += found === undefined ? 0 : found + 1;
    }
  };
  pair(body, rendered);
  return looks;
}

function lookOf(element: Element, { tag: _, attrs: __, children = [], box, name, ...marks }: SnapshotElement): Look {
  const hasText = ownTextOf(element).trim() !== '';
  const showsText = hasText ? children.some((child) => !isElement(child) && child.trim() !== '') : !marks.hidden;
  return { marks, boxes: box ? [box] : [], showsText, isNamed: name !== undefined, isRemoved: false };
}

/** Adds a render's looks to those that a template knows. */
export function withLooks(
  known: Template['looks'],
  kinds: ReadonlyMap<Element, Kind>,
  seen: ReadonlyMap<Element, Look>,
): Template['looks'] {
  const looks: Record<string, Look | null> = { ...known };
  for (const [element, { kind }] of kinds) {
    const [look, earlier] = [seen.get(element) as Look, looks[kind]];
    if (earlier === null) continue;
    if (dependsOnMore(element, look) || (earlier && essenceOf(earlier) !== essenceOf(look) && !isInMenu(element)))
      looks[kind] = null;
    else if (!earlier) looks[kind] = look;
    else if (!(kind in known) && earlier.boxes.length > 0)
      looks[kind] = { ...earlier, boxes: [...earlier.boxes, ...look.boxes].slice(0, MOST_BOXES) };
  }
  return looks;
}

function essenceOf({ marks: { fontSize: _, firstSeen: __, ...marks }, showsText, isRemoved }: Look): string {
  return JSON.stringify([Object.entries(marks).sort(), showsText, isRemoved]);
}

/** These marks come from another element or from an attribute's value, so no kind can foretell them. */
function dependsOnMore({ name, attribs }: Element, { marks }: Look): boolean {
  const generated = `${marks.before ?? ''}${marks.after ?? ''}`;
  const quotesAttribute = Object.entries(attribs).some(
    ([key, value]) => key !== 'class' && value !== '' && generated.includes(value),
  );
  const isLabelled = name === 'label' && (marks.checked !== undefined || marks.disabled !== undefined);
  return quotesAttribute || isLabelled || marks.label !== undefined || marks.formula !== undefined;
}

/** A menu's script folds all but the page's own branch. That changes neither the content nor the links. */
function isInMenu(element: Element): boolean {
  const { name, parent } = element;
  return name === 'nav' || (parent !== null && isTag(parent) && isInMenu(parent));
}

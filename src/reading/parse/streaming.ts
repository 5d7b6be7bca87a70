import { type ChildNode, type Element, isComment, isText } from 'domhandler';
import { adapter } from 'parse5-htmlparser2-tree-adapter';

const CALL = /\$R([CRS])\("([^"]+)","([^"]+)"/g;

/**
 * React streams a slow part of a page as a hidden element at the end, with a call that moves it into its place.
 * This makes those moves, and returns whether there were any. A checked render shows whether that is all it takes.
 */
export function finishStreaming(elements: readonly Element[]): boolean {
  const calls = elements.flatMap(({ name, children: [code] }) =>
    name === 'script' && code && isText(code) ? [...code.data.matchAll(CALL)] : [],
  );
  if (calls.length === 0) return false;
  const byId = new Map(elements.map((element) => [element.attribs.id, element]));
  for (const [, action, first, second] of calls) {
    const [place, part] = (action === 'S' ? [second, first] : [first, second]).map((id) => byId.get(id));
    if (!place?.parent || !part) continue;
    const { parent } = place;
    adapter.detachNode(part);
    const replaced = action === 'S' ? [place] : fallbackFrom(place);
    for (const node of [...part.children]) {
      adapter.detachNode(node);
      adapter.insertBefore(parent, node, place);
    }
    for (const node of replaced) adapter.detachNode(node);
  }
  return true;
}

/** A placeholder and its siblings, up to the comment that ends its boundary. */
function fallbackFrom(place: Element): ChildNode[] {
  const nodes: ChildNode[] = [];
  let depth = 0;
  for (let node: ChildNode | null = place; node; node = node.next) {
    if (isComment(node) && node.data === '/$' && depth-- === 0) break;
    if (isComment(node) && node.data.startsWith('$')) depth++;
    nodes.push(node);
  }
  return nodes;
}

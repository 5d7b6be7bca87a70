/**
 * Flattens elements that a script nests too deeply, as Chromium's parser does for markup.
 * Layout is recursive, and crashes the tab at a few thousand levels.
 */
export function limitNesting(deepest: number): void {
  const depthOf = (element: Element): number => {
    let depth = 0;
    for (let outer = element.parentElement; outer; outer = outer.parentElement) depth++;
    return depth;
  };
  /** Makes the holder's descendants its children, in order. The innermost two levels stay as they are. */
  const flatten = (holder: Element): void => {
    const flat: Node[] = [];
    const stack: Node[] = [...holder.childNodes].reverse();
    for (let node = stack.pop(); node; node = stack.pop()) {
      const isWrapper = node instanceof Element && [...node.children].some((child) => child.firstElementChild);
      if (!isWrapper) flat.push(node);
      else {
        flat.push(document.createElement('br'));
        for (let child = node.lastChild; child; child = child.previousSibling) stack.push(child);
      }
    }
    holder.replaceChildren();
    for (const node of flat) holder.append(node);
  };
  const check = (added: Element): void => {
    const stack: [Element, number][] = [[added, depthOf(added)]];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const [element, depth] = next;
      // A flattened tree still ends two levels below the limit, and must not be flattened again.
      if (depth <= deepest + 2) {
        for (let child = element.firstElementChild; child; child = child.nextElementSibling)
          stack.push([child, depth + 1]);
      } else if (element.isConnected && depthOf(element) > deepest + 2) {
        let holder = element;
        for (let level = depthOf(element); level > deepest; level--) holder = holder.parentElement as Element;
        flatten(holder);
      }
    }
  };
  new MutationObserver((records) => {
    const added = new Set<Node | null>();
    for (const { addedNodes } of records) for (const node of addedNodes) if (node instanceof Element) added.add(node);
    for (const node of added) if (node?.isConnected && !added.has(node.parentNode)) check(node as Element);
  }).observe(document, { childList: true, subtree: true });
}

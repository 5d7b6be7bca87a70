/**
 * Flattens what a script nests past a depth, before it is laid out: Chromium's layout recurses, and takes the tab down
 * at a few thousand levels. Its parser does the same for markup. May use nothing from outside this function.
 */
export function limitNesting(deepest: number): void {
  const depthOf = (element: Element): number => {
    let depth = 0;
    for (let outer = element.parentElement; outer; outer = outer.parentElement) depth++;
    return depth;
  };
  /** Sets each element under the holder side by side, in order, but for the innermost ones. */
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
  const ancestorAtLimit = (element: Element): Element | undefined => {
    const excess = depthOf(element) - deepest;
    let holder = element;
    for (let step = 0; step < excess; step++) holder = holder.parentElement as Element;
    return excess > 2 ? holder : undefined;
  };
  const check = (added: Element): void => {
    const stack: [Element, number][] = [[added, depthOf(added)]];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const [element, depth] = next;
      // What is flattened ends two levels below the limit, and must not be flattened again.
      if (depth > deepest + 2) {
        const holder = element.isConnected ? ancestorAtLimit(element) : undefined;
        if (holder) flatten(holder);
        continue;
      }
      for (let child = element.firstElementChild; child; child = child.nextElementSibling)
        stack.push([child, depth + 1]);
    }
  };
  new MutationObserver((records) => {
    const added = new Set<Node | null>();
    for (const { addedNodes } of records) for (const node of addedNodes) if (node instanceof Element) added.add(node);
    for (const node of added) if (node?.isConnected && !added.has(node.parentNode)) check(node as Element);
  }).observe(document, { childList: true, subtree: true });
}

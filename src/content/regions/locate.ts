import type { Box } from '../../model/snapshot.js';
import { ancestry, type Outline, type Part } from './outline.js';

/** An element without a box of its own gets the union of its children's boxes. */
export function boxOf({ element, children }: Part): Box | null {
  if (element.box && element.box[2] > 0 && element.box[3] > 0) return element.box;
  return children.map(boxOf).reduce((a, b) => {
    if (!a || !b) return a ?? b;
    const [left, top] = [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
    return [left, top, Math.max(a[0] + a[2], b[0] + b[2]) - left, Math.max(a[1] + a[3], b[1] + b[3]) - top];
  }, null);
}

/** Builds a part's selector as a path from the nearest ancestor with a unique tag, id or first class. */
export function selectorsIn({ parts }: Outline): (part: Part) => string {
  const PLAIN = /^[a-z_][\w-]*$/i;
  const nameOf = ({ tag, element: { attrs = {} } }: Part): string => {
    const [name = ''] = (attrs.class ?? '').trim().split(/\s+/);
    return (
      (PLAIN.test(tag) ? tag : '*') + (PLAIN.test(attrs.id ?? '') ? `#${attrs.id}` : PLAIN.test(name) ? `.${name}` : '')
    );
  };
  const counts = new Map<string, number>();
  const places = new Map<object, number>();
  for (const { tag, element } of parts) {
    const classes = (element.attrs?.class ?? '').split(/\s+/).map((name) => `${tag}.${name}`);
    for (const name of [tag, `${tag}#${element.attrs?.id}`, ...classes]) counts.set(name, (counts.get(name) ?? 0) + 1);
    const seen = new Map<string, number>();
    for (const child of (element.children ?? []).filter((node) => typeof node !== 'string')) {
      seen.set(child.tag, (seen.get(child.tag) ?? 0) + 1);
      places.set(child, seen.get(child.tag) ?? 1);
    }
  }
  return (part) => {
    const steps: string[] = [];
    for (const step of ancestry(part)) {
      if (step.tag === 'body' || counts.get(nameOf(step)) === 1)
        return [step.tag === 'body' ? 'body' : nameOf(step), ...steps].join(' > ');
      steps.unshift(`${PLAIN.test(step.tag) ? step.tag : '*'}:nth-of-type(${places.get(step.element) ?? 1})`);
    }
    return steps.join(' > ');
  };
}

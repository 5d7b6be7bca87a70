import type { Snapshot, SnapshotElement } from '../model/snapshot.js';
import { isElement } from './tree.js';

/**
 * The snapshot that the first capture would have taken of the same page. A stored snapshot without a `capture` is
 * compared with this one, so that what only the newer capture sees is not taken for an edit.
 */
export function asFirstCaptured(snapshot: Snapshot): Snapshot {
  const { capture, unopenedBody, reloads, declarations, ...rest } = snapshot;
  return capture === undefined ? snapshot : { ...rest, body: firstElement(unopenedBody ?? snapshot.body) };
}

function firstElement(element: SnapshotElement): SnapshotElement {
  const { tag, attrs, box, inline, hidden, fixed, fontSize, preformatted, firstSeen } = element;
  const hadText = firstSeen === undefined || firstSeen === 'shown';
  const kept = element.children?.filter((child) => isElement(child) || hadText);
  const children = kept?.length ? kept.map((child) => (isElement(child) ? firstElement(child) : child)) : undefined;
  const whole = { tag, attrs, box, inline, hidden, fixed, fontSize, preformatted, children };
  switch (firstSeen) {
    // It was not displayed, or stood in something hidden, so its layout was not read.
    case 'hidden':
      return defined({ tag, attrs, hidden: true, children });
    // Its box had no room for anything, or lay off the page.
    case 'clipped':
      return defined({ tag, attrs, box, fixed, hidden: true, children });
    // These two are `visibility: hidden` and `opacity: 0`, which hid no element but an image.
    case 'invisible':
      return defined({ ...whole, fontSize: undefined, hidden: tag === 'img' ? true : hidden });
    case 'transparent':
      return defined(whole);
    // It is a menu that was taken for a panel, or it would lie off the page if its panel were open.
    case 'shown':
      return defined({ ...whole, hidden: undefined });
    case undefined:
      return defined(whole);
  }
}

function defined(element: SnapshotElement): SnapshotElement {
  return Object.fromEntries(
    Object.entries(element).filter(([, value]) => value !== undefined),
  ) as unknown as SnapshotElement;
}

import type { Snapshot, SnapshotElement } from '../model/snapshot.js';
import { asFirstCaptured } from './first-capture.js';
import { isElement } from './tree.js';

/**
 * A snapshot without what an older capture of the same page did not see. Whether that saw a fold's text depended on
 * whether the page's scripts had closed the fold yet, so each fold is taken as the older snapshot has it.
 */
export function capturedLike(older: Snapshot, snapshot: Snapshot): Snapshot {
  if ((snapshot.capture ?? 1) <= (older.capture ?? 1)) return snapshot;
  const body = withFoldsOf(older.body, snapshot.unopenedBody ?? snapshot.body);
  return asFirstCaptured({ ...snapshot, body, unopenedBody: body });
}

/** Walks both trees as far as they have the same shape. */
function withFoldsOf(older: SnapshotElement, element: SnapshotElement): SnapshotElement {
  const counterparts = (older.children ?? []).filter(isElement);
  let index = 0;
  const children = element.children?.map((child) => {
    if (!isElement(child)) return child;
    const counterpart = counterparts[index++];
    if (counterpart?.tag !== child.tag) return child;
    const isFold = child.panel || (element.tag === 'details' && child.tag !== 'summary');
    if (isFold && counterpart.hidden) return { ...child, firstSeen: 'hidden' as const };
    return withFoldsOf(counterpart, isFold && child.firstSeen === 'hidden' ? seenWhole(child) : child);
  });
  return children ? { ...element, children } : element;
}

function seenWhole({ firstSeen: _, children = [], ...rest }: SnapshotElement): SnapshotElement {
  return { ...rest, children: children.map((child) => (isElement(child) ? seenWhole(child) : child)) };
}

import type { Region, RegionKind } from '../../model/region.js';

/** Draws each region's outline and reason over the page. It may use nothing from outside this function. */
export function drawRegions(regions: readonly Region[]): void {
  const COLOURS: Record<RegionKind, string> = {
    content: '#0a7d38',
    navigation: '#1f5fd1',
    advertising: '#c4211b',
    furniture: '#8a5a00',
  };
  const add = (parent: Node, style: string): HTMLElement => {
    const element = parent.appendChild(document.createElement('div'));
    element.style.cssText = `all: initial; position: absolute; box-sizing: border-box; ${style}`;
    return element;
  };
  scrollTo({ left: 0, top: 0, behavior: 'instant' });
  // The shadow root keeps the page's styles off.
  const layer = add(document.documentElement, 'left: 0; top: 0; z-index: 2147483647').attachShadow({ mode: 'closed' });
  for (const { kind, reason, box } of regions) {
    if (!box) continue;
    const [left, top, width, height] = box;
    const colour = COLOURS[kind];
    const fill = kind === 'content' ? 'none' : `${colour}2e`;
    const frame = add(
      layer,
      `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; border: 2px solid ${colour}; background: ${fill}`,
    );
    const side = left + width < 300 ? 'left' : 'right';
    const edge = kind === 'content' && top >= 16 ? 'top: -18px' : 'top: -2px';
    const label = `${side}: -2px; ${edge}; padding: 0 5px; font: 12px/16px sans-serif; white-space: nowrap`;
    add(frame, `${label}; color: #fff; background: ${colour}`).textContent = `${kind}: ${reason}`;
  }
}

import type { Region, RegionKind } from '../../model/region.js';

/** What to draw over a page. */
export interface Overlay {
  readonly regions: readonly Region[];
  /** Lines of text that have changed. */
  readonly changed?: readonly string[];
  /** A label for each link's address. */
  readonly links?: Readonly<Record<string, { readonly label: string; readonly isQueued: boolean }>>;
  readonly banner?: string;
}

/** The overlay goes outside the body, so that no snapshot includes it. */
export function drawOverlay({ regions, changed = [], links = {}, banner }: Overlay): void {
  const COLOURS: Record<RegionKind, string> = {
    content: '#0a7d38',
    navigation: '#1f5fd1',
    advertising: '#c4211b',
    furniture: '#8a5a00',
  };
  const LABEL = 'padding: 0 5px; font: 12px/16px sans-serif; white-space: nowrap; color: #fff';
  const add = (parent: Node, style: string, text = ''): HTMLElement => {
    const element = parent.appendChild(document.createElement('div'));
    element.style.cssText = `all: initial; position: absolute; box-sizing: border-box; pointer-events: none; ${style}`;
    element.textContent = text;
    return element;
  };
  const over = ({ left, top, width, height }: Pick<DOMRect, 'left' | 'top' | 'width' | 'height'>): string =>
    `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
  scrollTo({ left: 0, top: 0, behavior: 'instant' });
  const holder = add(document.documentElement, 'left: 0; top: 0; z-index: 2147483647');
  holder.id = 'freshet-overlay';
  // The shadow root keeps the page's styles off.
  const layer = holder.attachShadow({ mode: 'open' });

  for (const { kind, reason, box } of regions) {
    if (!box) continue;
    const [left, top, width, height] = box;
    const colour = COLOURS[kind];
    const fill = kind === 'content' ? 'none' : `${colour}2e`;
    const frame = add(layer, `${over({ left, top, width, height })}; border: 2px solid ${colour}; background: ${fill}`);
    const side = left + width < 300 ? 'left' : 'right';
    const edge = kind === 'content' && top >= 16 ? 'top: -18px' : 'top: -2px';
    add(frame, `${side}: -2px; ${edge}; ${LABEL}; background: ${colour}`, `${kind}: ${reason}`);
  }

  const bare = (text: string | null): string => (text ?? '').replace(/[\s|]+/g, '');
  for (const line of changed.map(bare).filter(Boolean)) {
    const holding = (outer: Element): Element | undefined =>
      [...outer.children].find((inner) => inner.checkVisibility() && bare(inner.textContent).includes(line));
    let block = holding(document.body);
    for (let inner = block; inner; inner = holding(inner)) block = inner;
    if (!block) continue;
    const frame = add(
      layer,
      `${over(block.getBoundingClientRect())}; outline: 3px solid #b0189b; background: #ffe60044`,
    );
    add(frame, `left: -3px; top: 100%; ${LABEL}; background: #b0189b`, 'changed');
  }

  const boxes = [...document.links].map((link) => [links[link.href], link.getClientRects()[0]] as const);
  for (const [link, box] of boxes)
    if (link && box)
      add(
        layer,
        `left: ${box.left}px; top: ${Math.max(box.top - 9, 0)}px; ${LABEL}; font-size: 10px; line-height: 12px; padding: 0 3px; background: ${link.isQueued ? '#5b2bc9' : '#555c'}`,
        link.label,
      );

  if (banner)
    add(
      layer,
      `position: fixed; inset: auto 0 0; ${LABEL}; white-space: normal; padding: 8px 14px; font-size: 14px; line-height: 20px; background: #10202bee`,
      banner,
    );
}

export function removeOverlay(): void {
  document.getElementById('freshet-overlay')?.remove();
}

/** Resolves at a key press, which the page does not get. Keys that scroll or open the developer tools are ignored. */
export function awaitKey(): Promise<void> {
  return new Promise((resolve) => {
    const listen = (event: KeyboardEvent): void => {
      if (!document.getElementById('freshet-overlay')) return;
      if (event.ctrlKey || event.metaKey || event.altKey || (event.key.length > 1 && event.key !== 'Enter')) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      removeEventListener('keydown', listen, true);
      resolve();
    };
    addEventListener('keydown', listen, true);
  });
}

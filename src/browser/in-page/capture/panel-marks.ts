import type { SnapshotNode } from '../../../model/snapshot.js';
import type { Draft } from './layout.js';
import type { Panels } from './panels.js';

/** Gives each tab's text to its panel, so that the two can be written together. */
export function labelPanels({ controlsOf, controls }: Panels, drafts: ReadonlyMap<Element, Draft>): void {
  const LONGEST_LABEL = 80;
  const textOf = (node: SnapshotNode): string => {
    if (typeof node === 'string') return node;
    if (node.hidden) return '';
    const text = (node.children ?? []).map(textOf).join('');
    return node.inline ? text : ` ${text} `;
  };
  for (const [element, openers] of controlsOf) {
    const panel = drafts.get(element);
    const tabs = openers.filter((control) => controls.get(control) === 'tab' && drafts.get(control)?.opens);
    // Some rows of tabs share one panel, which holds what the selected tab shows.
    const control = tabs.find(({ ariaSelected }) => ariaSelected === 'true') ?? tabs[0];
    const tab = control && drafts.get(control);
    if (!panel || panel.hidden || !tab || element instanceof SVGElement) continue;
    // A heading keeps its place in the outline, and a whole card is no label.
    if (control.matches(':is(h1, h2, h3, h4, h5, h6, :has(h1, h2, h3, h4, h5, h6)), :is(h1, h2, h3, h4, h5, h6) *'))
      continue;
    const text = textOf(tab).replace(/\s+/g, ' ').trim();
    if (text === '' || text.length > LONGEST_LABEL) continue;
    panel.label = text;
    tab.opens = 'tab';
  }
}

/** A closed panel has lost its `display`, so it is taken to be laid out like an open one of its kind. */
export function markColumns({ controlsOf }: Panels, drafts: ReadonlyMap<Element, Draft>): void {
  const kinds = Map.groupBy(controlsOf.keys(), ({ localName, classList }) => `${localName}.${classList[0]}`);
  for (const panels of kinds.values()) {
    const displays = panels.map((panel) => getComputedStyle(panel).display);
    if (!displays.every((display) => /none|flex|grid/.test(display)) || displays.every((one) => one === 'none'))
      continue;
    for (const [index, panel] of panels.entries()) {
      const draft = drafts.get(panel);
      if (draft?.panel && displays[index] === 'none') draft.hasColumns = true;
    }
  }
}

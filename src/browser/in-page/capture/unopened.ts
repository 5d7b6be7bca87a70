import type { Toolkit } from '../toolkit.js';
import type { Draft } from './layout.js';
import type { Panels } from './panels.js';

// Some apps draw a panel only while it is open. ../../opening.ts presses the controls of those, round by round.

/** A panel as it was captured while it was open. */
interface KeptPanel {
  readonly panel: Element;
  readonly previous: Element | null;
  readonly draft: Draft;
}

/** What lasts from one round to the next, in the toolkit's notes. */
interface Opening {
  round: number;
  /** The controls that the latest capture offered for pressing. */
  unopened: Element[];
  readonly pressed: Set<Element>;
  readonly firstRounds: Map<Element, number>;
  /** By control. Opening one panel may close another, and take its text out of the document again. */
  readonly kept: Map<Element, KeptPanel>;
}

export interface Unopened {
  /** The panels that have closed again, by the empty element that each replaces or the one that it follows. */
  readonly restored: ReadonlyMap<Element, KeptPanel>;
  /** After a capture: keeps the open panels, and returns the labels of the controls to press next. */
  offer(panels: Panels, drafts: ReadonlyMap<Element, Draft>): string[];
}

export function trackUnopened(notes: Toolkit['notes']): Unopened {
  const AROUND_CONTENT = 'nav, footer, aside, dialog, [role=dialog], [role=navigation], [role=banner], body > header';
  const OFF_LIMITS =
    'a[href]:not([href^="#"]), [href^="#/"], :disabled, [aria-disabled=true], [role^=menu], label, input';
  const NARROWEST_ROW = 300;
  /** A schema that refers to itself can be opened for ever. */
  const DEEPEST = 6;
  const earlier = notes.opening as Opening | undefined;
  const opening: Opening = earlier?.round
    ? earlier
    : { round: 0, unopened: [], pressed: new Set(), firstRounds: new Map(), kept: new Map() };
  notes.opening = opening;

  const isEmpty = (panel: Element): boolean => panel.textContent.trim() === '' && !panel.querySelector('img');
  const isOpen = ({ ariaExpanded, ariaSelected }: Element): boolean =>
    ariaExpanded === 'true' || ariaSelected === 'true';
  const restored = new Map<Element, KeptPanel>();
  for (const kept of opening.kept.values()) {
    if (!kept.panel.isConnected && kept.previous) restored.set(kept.previous, kept);
    else if (isEmpty(kept.panel)) restored.set(kept.panel, kept);
  }

  const lacksPanel = (control: Element, panel: Element | undefined, panels: Panels): boolean => {
    if (control.role === 'tab') return panel !== undefined && isEmpty(panel);
    if (control.textContent.trim() === '') return false;
    if (panel && isEmpty(panel)) return true;
    if (control.ariaExpanded === null) return panels.closedApiFolds.has(control);
    // A panel that is there, but folded, has been captured already.
    const next = panel ?? panels.following(control);
    if (
      control.ariaExpanded !== 'false' ||
      (next && (next.id === control.getAttribute('aria-controls') || next.clientHeight <= 1))
    )
      return false;
    // A small button mostly opens a menu, unless the page has shown that it draws its panels late.
    const isRow = control.closest('h1, h2, h3, h4, h5, h6, dt') !== null || control.clientWidth >= NARROWEST_ROW;
    return isRow || opening.round > 0;
  };

  const mayPress = (control: Element): boolean => {
    const sendsForm = control instanceof HTMLButtonElement && control.form !== null && control.type !== 'button';
    return (
      !sendsForm &&
      !control.matches(OFF_LIMITS) &&
      !control.closest(AROUND_CONTENT) &&
      control.ownerDocument === document
    );
  };

  const offer = (panels: Panels, drafts: ReadonlyMap<Element, Draft>): string[] => {
    const { kept, pressed, firstRounds, round } = opening;
    const keptBefore = kept.size;
    const panelOf = new Map<Element, Element>();
    for (const [panel, controls] of panels.controlsOf)
      for (const control of controls) if (!panelOf.has(control)) panelOf.set(control, panel);
    /** Of controls that close each other's panels, only one is pressed in a round. */
    const groups = new Set<unknown>();
    opening.unopened = [];
    const closed: Element[] = [];
    for (const control of panels.controls.keys()) {
      const panel = panelOf.get(control);
      const draft = panel && drafts.get(panel);
      if (!drafts.get(control)?.opens) continue;
      if (!isOpen(control)) closed.push(control);
      else if (panel && draft && !isEmpty(panel))
        kept.set(control, { panel, draft, previous: panel.previousElementSibling });
    }
    for (const control of closed) {
      if (kept.has(control) || !lacksPanel(control, panelOf.get(control), panels) || !mayPress(control)) continue;
      if (!firstRounds.has(control)) firstRounds.set(control, round);
      // A control is pressed again only if another panel has opened in place of its own.
      const isAgain = pressed.has(control);
      const isTab = control.role === 'tab';
      if (
        (isAgain && (control.ariaExpanded !== 'false' || kept.size === keptBefore)) ||
        (firstRounds.get(control) as number) >= DEEPEST
      )
        continue;
      const group = isTab ? control.closest('[role=tablist]') : isAgain ? 'again' : control;
      if (!groups.has(group)) opening.unopened.push(control);
      groups.add(group);
    }
    return opening.unopened.map((control) => (control.ariaLabel ?? control.textContent).trim().slice(0, 200));
  };
  return { restored, offer };
}

/** Presses the controls that the latest capture offered, each if it is allowed. */
export async function pressUnopened({ notes, click, react }: Toolkit, allowed: readonly boolean[]): Promise<void> {
  const opening = notes.opening as Opening;
  const POPUP = 'dialog, [role=dialog], [role=menu], [role=listbox], [role=tooltip]';
  // What a press makes float over the page is a menu after all, and would be taken for content.
  const hidePopups = (records: MutationRecord[]): void => {
    for (const node of records.flatMap(({ addedNodes }) => [...addedNodes]))
      if (
        node instanceof HTMLElement &&
        (node.matches(POPUP) || /absolute|fixed/.test(getComputedStyle(node).position))
      )
        node.style.setProperty('display', 'none', 'important');
  };
  if (opening.round++ === 0) new MutationObserver(hidePopups).observe(document, { childList: true, subtree: true });
  const since = performance.now();
  for (const [index, control] of opening.unopened.entries()) {
    opening.pressed.add(control);
    if (allowed[index]) click(control);
  }
  await react(since, 100);
}

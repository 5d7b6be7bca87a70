/// <reference lib="es2024.collection" />
import type { Scope } from './style-rules.js';

/** The tabs and accordions of a page. Their panels are content, although it takes a click to show them. */
export interface Panels {
  /** The controls that open each panel. */
  readonly controlsOf: Map<Element, Element[]>;
  /** A `tab` stands in a row with others, apart from its panel. */
  readonly controls: Map<Element, 'tab' | 'fold'>;
  /** The buttons without `aria-expanded` that would draw a panel. */
  readonly closedApiFolds: ReadonlySet<Element>;
  /** Finds those that ARIA, links or radio buttons announce. `switched` are the elements that `:checked` shows. */
  scan(scope: Scope, switched: readonly Element[]): void;
  /** Whether a click would show an element that is hidden now. */
  wouldOpen(element: Element, style: CSSStyleDeclaration): boolean;
  /** What follows a control, or the heading that it stands in. */
  following(control: Element): Element | undefined;
}

export function panelFinder(): Panels {
  const POPUP = `nav, dialog, menu, [popover], [aria-modal=true], [aria-live=assertive], [role=menu], [role=listbox],
    [role=dialog], [role=alertdialog], [role=tooltip], [role=alert], [role=status], [role=navigation]`;
  const NAVIGATION = 'nav, [role=navigation], [role=menubar], [role=menu], [role=banner], body > header';
  const HEADING = 'h1, h2, h3, h4, h5, h6, dt, [role=heading]';
  const FIELD = 'input, select, textarea';
  const PANEL_NAME = /accordion[\w-]*(body|content|panel|text|collapse)|\btab-pane\b|faq[\w-]*answer/i;
  const TARGET_ATTRIBUTE = /^(href|data-(.*-)?(target|tab|panel|id))$/;
  const MORE =
    /^\W*((read|show|see|view) (more|all)|mehr (lesen|anzeigen)|(voir|lire) plus|leer más|展开|查看更多)\W*$/i;
  const LONGEST_LABEL = 200;
  const LONGEST_BADGE = 20;
  const MOST_BODIES = 20;
  const NARROWEST_ROW = 300;
  const controlsOf = new Map<Element, Element[]>();
  const controls = new Map<Element, 'tab' | 'fold'>();

  const closedApiFolds = new Set<Element>();

  const textOf = (element: Element): string => element.textContent.replace(/\s+/g, ' ').trim();
  const isDisplayed = (element: Element): boolean => {
    const { display, visibility, maxHeight } = getComputedStyle(element);
    return display !== 'none' && visibility === 'visible' && maxHeight !== '0px';
  };
  const add = (panel: Element, control: Element, kind: 'tab' | 'fold'): void => {
    const known = controlsOf.get(panel);
    if (known) known.push(control);
    else controlsOf.set(panel, [control]);
    if (controls.get(control) !== 'tab') controls.set(control, kind);
  };

  /** Menus, dialogs and tooltips open on a click too. They float over the page, or hold little but links. */
  const isPopup = (panel: Element, control: Element | null): boolean => {
    if (panel.matches(POPUP) || panel.firstElementChild?.matches('nav, [role=menu], [role=dialog]')) return true;
    if (control?.closest(NAVIGATION) || /absolute|fixed/.test(getComputedStyle(panel).position)) return true;
    const isRow = control !== null && (control.closest(HEADING) !== null || control.clientWidth >= NARROWEST_ROW);
    if (isRow || panel.role === 'region' || PANEL_NAME.test(panel.getAttribute('class') ?? '')) return false;
    const links = [...panel.querySelectorAll('a, button')];
    const linked = links.reduce((sum, link) => sum + textOf(link).length, 0);
    return links.length > 1 && linked > 0.7 * textOf(panel).length;
  };

  const targetsOf = (control: Element, scope: Scope): Element[] => {
    const ids =
      control.getAttribute('aria-controls')?.split(/\s+/) ??
      control
        .getAttributeNames()
        .filter((name) => TARGET_ATTRIBUTE.test(name))
        .map((name) => (control.getAttribute(name) ?? '').replace(/^#/, ''));
    return ids.flatMap((id) => scope.getElementById(id) ?? []).filter((target) => !target.contains(control));
  };

  const following = (control: Element): Element | undefined => {
    let outer: Element | null = control;
    for (let level = 0; outer && level < 3; level++, outer = outer.parentElement) {
      const next = outer.nextElementSibling;
      if (next && textOf(next) !== '') return next;
    }
    return undefined;
  };

  const scanAriaTabs = (scope: Scope): void => {
    const tabs = [...scope.querySelectorAll('[role=tab]')];
    const panels = [...scope.querySelectorAll('[role=tabpanel]')];
    for (const tab of tabs) for (const panel of targetsOf(tab, scope).slice(0, 1)) add(panel, tab, 'tab');
    for (const panel of panels) {
      const tab = scope.getElementById(panel.getAttribute('aria-labelledby') ?? '');
      if (tab && !controlsOf.has(panel) && !panel.contains(tab)) add(panel, tab, 'tab');
    }
    // Without ids, a row of tabs belongs to the next set of as many panels.
    const unpaired = panels.filter((panel) => !controlsOf.has(panel));
    for (const [parent, set] of Map.groupBy(unpaired, (panel) => panel.parentElement)) {
      const before = set[0]?.previousElementSibling ?? parent?.previousElementSibling;
      const row = [...(before?.querySelectorAll('[role=tab]') ?? [])];
      if (row.length === set.length) for (const [at, panel] of set.entries()) add(panel, row[at] as Element, 'tab');
    }
  };

  const scanDisclosures = (scope: Scope): void => {
    for (const control of scope.querySelectorAll('[aria-expanded]:not([role=tab], [role=combobox], input)')) {
      if ((control.getAttribute('aria-haspopup') ?? 'false') !== 'false' || control.closest(NAVIGATION)) continue;
      controls.set(control, controls.get(control) ?? 'fold');
      const named = targetsOf(control, scope);
      const next = following(control);
      // The panel may stand in a wrapper that does the folding.
      const isNextOne = next && (named.length === 0 || named.some((panel) => next !== panel && next.contains(panel)));
      for (const panel of isNextOne ? [next, ...named] : named)
        if (!isPopup(panel, control)) add(panel, control, 'fold');
    }
  };

  /** An API's manual folds nested fields and responses behind buttons that have no `aria-expanded`. */
  const scanApiFolds = (scope: Scope): void => {
    const headings = [...scope.querySelectorAll('h3, h4')].filter(({ textContent }) => textContent === 'Responses');
    const responses = headings.flatMap(({ parentElement }) => [
      ...(parentElement?.querySelectorAll(':scope > div > button:first-child') ?? []),
    ]);
    const fields = scope.querySelectorAll('button[aria-label^="expand " i]:not([aria-expanded], [aria-haspopup])');
    for (const button of [...responses.filter((one) => /^(\d[\dX]{2}|default)\b/.test(textOf(one))), ...fields]) {
      controls.set(button, 'fold');
      const nestedRow = button.closest('tr')?.nextElementSibling?.querySelector(':scope > [colspan]');
      if (!(button.hasAttribute('aria-label') ? nestedRow : button.nextElementSibling)) closedApiFolds.add(button);
    }
  };

  /** Without ARIA, tabs are controls that name a set of siblings, of which just one is displayed. */
  const scanPlainTabs = (scope: Scope): void => {
    const pairs = [...scope.querySelectorAll('a[href^="#"], button, li[data-tab], div[data-tab]')].flatMap((tab) =>
      controls.has(tab) ? [] : targetsOf(tab, scope).map((panel) => ({ tab, panel })),
    );
    for (const set of Map.groupBy(pairs, ({ panel }) => panel.parentElement).values()) {
      const panels = [...new Set(set.map(({ panel }) => panel))];
      const rows = new Set(set.map(({ tab }) => (tab.parentElement?.closest('li') ?? tab).parentElement));
      if (panels.length < 2 || rows.size > 1 || panels.filter(isDisplayed).length !== 1) continue;
      if (!panels.some((panel) => panel.matches(POPUP))) for (const { tab, panel } of set) add(panel, tab, 'tab');
    }
  };

  /** A group of radio buttons makes tabs if as many like siblings stand near it, of which just one is displayed. */
  const scanRadioTabs = (scope: Scope, switched: ReadonlySet<Element>): void => {
    const all = scope.querySelectorAll<HTMLInputElement>('input[type=radio][name]');
    const groups = [...Map.groupBy(all, ({ name }) => name).values()].filter(({ length }) => length > 1);
    for (const radios of groups) {
      let holder = radios[0]?.parentElement;
      while (holder && !holder.contains(radios.at(-1) as Element)) holder = holder.parentElement;
      // A long form holds many groups, and searching it for each of them would take quadratic time.
      if (!holder || holder.childElementCount > 4 * radios.length + 20) continue;
      const near = [holder, ...holder.children, holder.nextElementSibling].flatMap((parent) =>
        parent && parent.childElementCount <= 4 * radios.length + 20 ? [...parent.children] : [],
      );
      const candidates = near.filter((element) => !element.matches(`label, style, script, br, ${FIELD}, ${POPUP}`));
      const sets = [...Map.groupBy(candidates, (element) => element.parentElement).values()].flatMap((siblings) => [
        siblings.filter((element) => switched.has(element)),
        ...Map.groupBy(siblings, ({ localName, classList }) => `${localName}.${classList[0]}`).values(),
      ]);
      const panels = sets.find((set) => set.length === radios.length && set.filter(isDisplayed).length === 1);
      for (const [at, panel] of panels?.entries() ?? []) {
        const radio = radios[at] as HTMLInputElement;
        controls.set(radio, 'fold');
        add(panel, radio.labels?.[0] ?? radio, 'tab');
      }
    }
  };

  /** An accordion of CSS alone has a box that cannot be seen, its label, and then the panel. */
  const scanSwitches = (switched: ReadonlySet<Element>): void => {
    for (const panel of switched) {
      if (controlsOf.has(panel) || panel.closest('label') || textOf(panel) === '') continue;
      const label = panel.previousElementSibling;
      const input = [label?.previousElementSibling, label, label?.querySelector('input')].find((element) =>
        element?.matches('input:is([type=radio], [type=checkbox])'),
      ) as HTMLInputElement | undefined;
      if (!input || (input.checkVisibility({ opacityProperty: true }) && input.offsetWidth > 1)) continue;
      for (const control of [input, ...(input.labels ?? [])]) controls.set(control, 'fold');
      if (!isPopup(panel, input)) add(panel, input.labels?.[0] ?? input, 'fold');
    }
  };

  /** With no markup to say so, an answer is known by the question before it, and by how it is hidden. */
  const isAnswer = (element: Element, style: CSSStyleDeclaration): boolean => {
    const before = element.previousElementSibling;
    if (!before || before.matches(`a[href], label, ${FIELD}`) || before.querySelector(FIELD)) return false;
    const { cursor, display } = getComputedStyle(before);
    const isPressable =
      before.matches('button, [onclick], [role=button], :has(> button)') ||
      (cursor === 'pointer' && getComputedStyle(element.parentElement ?? before).cursor !== 'pointer');
    const isRolledUp = style.display !== 'none' && style.overflow !== 'visible' && style.height === '0px';
    if (display === 'none' || !(isPressable || isRolledUp || style.maxHeight === '0px')) return false;
    const [question, answer] = [textOf(before), textOf(element)];
    if (question === '' || question.length > LONGEST_LABEL || answer === '') return false;
    if (/[?？؟]\P{L}*$/u.test(question)) return true;
    const isMoreThanBadge = answer.length > LONGEST_BADGE || /[.。]$/.test(answer);
    return isMoreThanBadge && (style.display !== 'none' || before.matches(HEADING));
  };

  /** The rest of a text that is cut short stands just before the button that shows it. */
  const isRestOfText = (element: Element): boolean => {
    const button = element.nextElementSibling ?? element.parentElement?.nextElementSibling;
    return button?.matches('button, [role=button], a[href^="#"]') === true && MORE.test(textOf(button));
  };

  const wouldOpen = (element: Element, style: CSSStyleDeclaration): boolean => {
    if (element.role === 'tabpanel' || element.getAttribute('hidden') === 'until-found') return true;
    const parent = element.parentElement;
    const siblings = parent && parent.childElementCount <= MOST_BODIES ? [...parent.children] : [];
    // In a closed `<details>`, a hidden badge beside a displayed body stays hidden.
    const isBody = parent?.matches('details:not([open])')
      ? siblings.length > 0 && siblings.every((one) => one === element || one.matches('summary') || !isDisplayed(one))
      : siblings.length === 1 && controlsOf.has(parent as Element) && textOf(parent as Element) === textOf(element);
    const isPanel =
      isBody ||
      PANEL_NAME.test(element.getAttribute('class') ?? '') ||
      isAnswer(element, style) ||
      isRestOfText(element);
    return isPanel && !isPopup(element, element.previousElementSibling ?? parent);
  };

  const scan = (scope: Scope, switchedElements: readonly Element[]): void => {
    const switched = new Set(switchedElements);
    scanAriaTabs(scope);
    scanDisclosures(scope);
    scanApiFolds(scope);
    scanPlainTabs(scope);
    scanRadioTabs(scope, switched);
    scanSwitches(switched);
  };
  return { controlsOf, controls, closedApiFolds, scan, wouldOpen, following };
}

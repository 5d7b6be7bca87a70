import type { Toolkit } from '../toolkit.js';

/** A document or a shadow root. Ids and style rules hold within one. */
export type Scope = Document | ShadowRoot;

/** The elements of a scope that some style rules may apply to. */
export interface StyleTargets {
  /** Those that may have generated text. Reading a pseudo-element's style is too slow to do for all. */
  readonly generating: readonly Element[];
  /** Those that a ticked box or a chosen radio button shows or hides. */
  readonly switched: readonly Element[];
}

export function findStyleTargets(scope: Scope, notes: Toolkit['notes']): StyleTargets {
  interface Selectors {
    readonly ruleCount: number;
    readonly generating: string[];
    readonly switched: string[];
    isUnreadable: boolean;
  }
  const PSEUDO_ELEMENT = /::(before|after)\b/g;
  const SAYS_SOMETHING = /(attr|var)\(|^[^"(]*"[^"]*[\p{L}\p{N}\p{S}\p{Pd}%]|"\s*\/\s*"[^"]/u;
  const SWITCH = /:checked.*[~+]|:has\(.*:checked/;
  const SHOWING = ['display', 'visibility', 'height', 'max-height', 'grid-template-rows'];
  /** The browser hides the rules of another origin. A site's generated text mostly hangs on elements like these. */
  const LIKELY_HOSTS = 'td:empty, [data-content], :is(span, i, div, p, td, li, dd, b, strong)[class]:not(:has(> *))';
  // An app's routes share their stylesheets, and so do the shadow roots of one component.
  notes.selectors ??= new WeakMap();
  const known = notes.selectors as WeakMap<CSSStyleSheet, Selectors>;

  const readRule = (rule: CSSStyleRule, selector: string, found: Selectors): void => {
    if (selector.includes('::')) {
      const hosts = selector.replace(/(^|[\s>+~])(?=::)/g, '$1*').replace(PSEUDO_ELEMENT, '');
      if (hosts !== selector && SAYS_SOMETHING.test(rule.style.content)) found.generating.push(hosts);
    } else if (SWITCH.test(selector) && SHOWING.some((name) => rule.style.getPropertyValue(name) !== ''))
      found.switched.push(selector.replace(/:not\(:checked\)|:checked/g, ':is(input)'));
  };
  const readRules = (rules: CSSRuleList, found: Selectors, outer?: string): void => {
    for (let index = 0, { length } = rules; index < length; index++) {
      const rule = rules[index] as CSSStyleRule & Partial<CSSImportRule>;
      const written: string | undefined = rule.selectorText;
      const selector = outer && written ? written.replaceAll('&', `:is(${outer})`) : written;
      if (selector?.includes(':')) readRule(rule, selector, found);
      if (!selector && rule.styleSheet) readSheet(rule.styleSheet, found);
      else if (rule.cssRules?.length) readRules(rule.cssRules, found, selector ?? outer);
    }
  };
  const rulesOf = (sheet: CSSStyleSheet): CSSRuleList | undefined => {
    try {
      return sheet.cssRules;
    } catch {
      return undefined;
    }
  };
  const readSheet = (sheet: CSSStyleSheet, found: Selectors): void => {
    const rules = rulesOf(sheet);
    if (rules) readRules(rules, found);
    else found.isUnreadable ||= !/font/i.test(sheet.href ?? '');
  };
  const selectorsOf = (sheet: CSSStyleSheet): Selectors => {
    const ruleCount = rulesOf(sheet)?.length ?? 0;
    const earlier = known.get(sheet);
    if (earlier?.ruleCount === ruleCount) return earlier;
    const found: Selectors = { ruleCount, generating: [], switched: [], isUnreadable: false };
    readSheet(sheet, found);
    known.set(sheet, found);
    return found;
  };
  // `:is()` skips a selector that it cannot read, where a plain list would throw.
  const matching = (selectors: readonly string[]): Element[] =>
    selectors.length === 0 ? [] : [...scope.querySelectorAll(`:is(${[...new Set(selectors)].join()})`)];

  const sheets = [...scope.styleSheets, ...scope.adoptedStyleSheets].map(selectorsOf);
  const hosts = sheets.flatMap((found) =>
    found.isUnreadable ? [...found.generating, LIKELY_HOSTS] : found.generating,
  );
  const generating = matching(hosts);
  if ('host' in scope && hosts.some((selector) => selector.includes(':host'))) generating.push(scope.host);
  const hasSwitches = scope.querySelector('input:is([type=radio], [type=checkbox])') !== null;
  return { generating, switched: hasSwitches ? matching(sheets.flatMap((found) => found.switched)) : [] };
}

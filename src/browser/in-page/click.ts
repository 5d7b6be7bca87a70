import type { Link } from '../../model/snapshot.js';
import type { Toolkit } from './toolkit.js';

export interface Clickable {
  /** Identifies the element, even after a reload. */
  readonly key: string;
  readonly label: string;
  /** A tab or a button, which may replace what the page shows. Anything else counts as a card. */
  readonly isControl: boolean;
  readonly isButton: boolean;
  /** It continues a list, as "Load more" does. */
  readonly isMore: boolean;
  /** It is in a menu, a header or a footer. */
  readonly isFurniture: boolean;
}

export interface Survey {
  readonly clickables: readonly Clickable[];
  /** Where clicks would have gone since the last survey. */
  readonly destinations: readonly string[];
  readonly links: readonly Link[];
}

/** From now on, a click's destination is recorded instead of opened, and no form is submitted. */
export function catchNavigations({ notes, newLinks }: Toolkit): void {
  // Opening the page's panels has already set this up.
  if (notes.destinations) return;
  const destinations: string[] = [];
  notes.destinations = destinations;
  const stop = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener('freshet:leads-to', (event) => destinations.push(String((event as CustomEvent).detail)));
  window.addEventListener('submit', stop, true);
  window.addEventListener('click', (event) => {
    const anchor = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!anchor?.target) return;
    destinations.push(anchor.href);
    event.preventDefault();
  });
  navigation.addEventListener('navigate', (event) => {
    const { url, sameDocument } = event.destination;
    const [page, anchor] = url.split('#');
    if (sameDocument && page === location.href.split('#')[0] && !/^[/!]/.test(anchor ?? '')) return;
    if (event.formData === null) destinations.push(url);
    stop(event);
  });
  newLinks();
}

/** Finds the elements that look clickable. */
export function survey({ elements, parentOf, ask, notes, newLinks }: Toolkit): Survey {
  const CONTROL = 'button, summary, [role=button], [role=tab], [role=menuitem], input[type=button]';
  const SIGNS = `${CONTROL}, a, [role=link], [onclick], [data-href], [data-url], [data-link], [data-to], [routerlink]`;
  const OFF_LIMITS = `a[href]:not([href=""], [href="#"], [href^=javascript], [href^="#"]:is([role=tab], [data-toggle], [data-bs-toggle])), label, select, textarea, [contenteditable],
    input:not([type=button]), [disabled], [aria-disabled=true], [role=switch], [role=checkbox], [role=radio]`;
  const listening = new Set<EventTarget | undefined>();
  const hear = (event: Event): void => void listening.add(event.composedPath()[0]);
  window.addEventListener('freshet:listens', hear, true);
  ask('clicking');
  window.removeEventListener('freshet:listens', hear, true);

  const selfAndAncestors = (element: Element): Element[] => {
    const line = [];
    for (let outer: Element | null = element; outer; outer = parentOf(outer)) line.push(outer);
    return line;
  };
  const hasPointerCursor = (element: Element | null): boolean =>
    !!element && getComputedStyle(element).cursor === 'pointer';
  const hasLikeSibling = (one: Element): boolean =>
    [one.nextElementSibling, one.previousElementSibling].some(
      (other) => one.localName === other?.localName && one.classList[0] === other.classList[0],
    );
  /** An element whose clicks a listener on an ancestor may handle. */
  const looksLikeCard = (element: Element): boolean =>
    /^(div|li|tr|article|section|span)$/.test(element.localName) &&
    (element.getAttributeNames().some((name) => /^data-(?!v-)/.test(name)) ||
      /card|item|tile|row/i.test(element.classList[0] ?? '') ||
      (element.localName !== 'span' && hasLikeSibling(element))) &&
    (listening.has(window) ||
      listening.has(document) ||
      selfAndAncestors(element).some((outer) => listening.has(outer)));

  const targets = new Map<string, Element>();
  const counts = new Map<string, number>();
  const clickables: Clickable[] = [];
  for (const element of elements()) {
    const isMarked = element.matches(SIGNS) || (hasPointerCursor(element) && !hasPointerCursor(parentOf(element)));
    if (!isMarked && !listening.has(element) && !looksLikeCard(element)) continue;
    const text = element.textContent ?? '';
    const sendsForm = (outer: Element): boolean =>
      outer instanceof HTMLButtonElement && !!outer.form && outer.type !== 'button';
    const data = element.getAttributeNames().filter((name) => /^data-(?!v-|state|active|selected)/.test(name));
    const isCard = hasLikeSibling(element) && text.length < 400 && (listening.has(element) || data.length > 0);
    const isWrapper =
      !isMarked && !isCard && (text.length > 1000 || text.trim() === '' || element.querySelector(`${SIGNS}, form`));
    if (isWrapper || !element.checkVisibility({ visibilityProperty: true })) continue;
    if (selfAndAncestors(element).some((outer) => outer.matches(OFF_LIMITS) || sendsForm(outer))) continue;
    const title = element.getAttribute('aria-label') ?? element.getAttribute('title') ?? element.getAttribute('value');
    const label = (text.trim() || (title ?? '')).replace(/\s+/g, ' ').slice(0, 200);
    const kind = `${element.localName} ${label.replace(/^(.*\bmore\b).*\d.*/i, '$1') || element.classList[0]}`;
    const isMore = /^((load|show|view) )?(more|next|older)\b/i.test(label);
    // The key includes the row's text, since the same button leads elsewhere on the next page of a list.
    const row = element.closest('li, tr, p')?.textContent ?? '';
    const name = isMore ? kind : `${kind} ${`${data.map((one) => element.getAttribute(one))} ${row}`.slice(0, 80)}`;
    const key = `${name} ${counts.get(name) ?? 0}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    targets.set(key, element);
    const names = `${element.getAttribute('class')} ${element.getAttributeNames()}`;
    const isButton = element.matches(CONTROL);
    clickables.push({
      key,
      label,
      isControl: (isButton && row === '') || /\btabs?\b/i.test(`${names} ${element.role}`) || isMore,
      isButton,
      isMore,
      isFurniture: element.closest('nav, header, footer, aside') !== null,
    });
  }
  notes.targets = targets;
  return { clickables, destinations: (notes.destinations as string[]).splice(0), links: newLinks() };
}

/** Presses something that the latest survey found. */
export async function press({ notes, click, react }: Toolkit, key: string): Promise<void> {
  const target = (notes.targets as Map<string, Element>).get(key);
  const since = performance.now();
  if (target) click(target);
  if ((notes.destinations as string[]).length === 0) await react(since, 1000);
}

/** Makes the app's router render the current URL again. */
export function renderAgain(): void {
  window.dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
}

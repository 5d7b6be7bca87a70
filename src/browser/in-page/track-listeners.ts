import type { answerer } from './toolkit.js';

/** Tracks the listeners and observers that the page registers, which the isolated world cannot see. */
export function trackListeners(createAnswer: typeof answerer, tracksClicks: boolean): void {
  const SCROLLING = /^(scroll|scrollend|wheel)$/;
  const CLICKING = /^(click|mousedown|mouseup|pointerdown|pointerup)$/;
  const MAX_KEYS = 50;
  const sourceOf = Function.prototype.toString;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const Signal = CustomEvent;
  const scrollKeys = new Set<string>();
  const clickTargets = new Set<EventTarget>();
  let needsWindow = false;

  const note = (target: EventTarget, type: string, listener: unknown, isCapturing: boolean): void => {
    if (tracksClicks && CLICKING.test(type)) clickTargets.add(target);
    if (!SCROLLING.test(type) || scrollKeys.size >= MAX_KEYS) return;
    const source = typeof listener === 'function' ? sourceOf.call(listener).slice(0, 300) : '';
    // React listens for every kind of event at its root, whether or not the app does.
    if (!(isCapturing || type === 'wheel') || !source.includes('[native code]')) scrollKeys.add(source);
  };
  EventTarget.prototype.addEventListener = function (this: EventTarget | undefined, type, listener, options): void {
    note(this ?? window, type, listener, options === true || (options as EventListenerOptions)?.capture === true);
    addEventListener.call(this ?? window, type, listener, options);
  };
  for (const owner of [window, Document.prototype, HTMLElement.prototype])
    for (const type of tracksClicks ? ['scroll', 'click'] : ['scroll']) {
      const property = Object.getOwnPropertyDescriptor(owner, `on${type}`);
      Object.defineProperty(owner, `on${type}`, {
        ...property,
        set(this: EventTarget | undefined, listener: unknown): void {
          if (listener) note(this ?? window, type, listener, false);
          property?.set?.call(this ?? window, listener);
        },
      });
    }

  const { observe } = IntersectionObserver.prototype;
  IntersectionObserver.prototype.observe = function (this: IntersectionObserver, target: Element): void {
    observe.call(this, target);
    // Sites observe links, images and headings only to prefetch, lazy-load and highlight a table of contents.
    if (!/^(a|img|picture|video|h[1-6])$/.test(target.localName) && scrollKeys.size < MAX_KEYS)
      scrollKeys.add(`${target.localName} ${target.getAttribute('class')}`);
  };

  // A hidden tab can imitate neither layout observers, view transitions nor the animations inside a shadow root.
  for (const [{ prototype }, name] of [
    [IntersectionObserver, 'observe'],
    [ResizeObserver, 'observe'],
    [Document, 'startViewTransition'],
    [Element, 'attachShadow'],
  ] as const) {
    const original = Reflect.get(prototype, name);
    if (!original) continue;
    Reflect.set(prototype, name, function (this: unknown, ...args: unknown[]): unknown {
      needsWindow = true;
      return original.apply(this, args);
    });
  }

  const answer = createAnswer();
  answer('needs-window', () => needsWindow);
  answer('scrolling', () => [...scrollKeys].join('\n'));
  answer('clicking', () => {
    for (const target of clickTargets) dispatchEvent.call(target, new Signal('freshet:listens', { composed: true }));
    return true;
  });
}

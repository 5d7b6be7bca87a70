/**
 * Notes what waits for a scroll, and if asked to, what waits for a click. The isolated world cannot see listeners.
 * Runs in the page's own world before its scripts, and may use nothing from outside this function.
 */
export function trackListeners(notesClicks: boolean): void {
  const SCROLLING = /^(scroll|scrollend|wheel)$/;
  const CLICKING = /^(click|mousedown|mouseup|pointerdown|pointerup)$/;
  const MOST_KEYS = 50;
  const sourceOf = Function.prototype.toString;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const Answer = CustomEvent;
  const scrollKeys = new Set<string>();
  const clickTargets = new Set<EventTarget>();

  const note = (target: EventTarget, type: string, listener: unknown, isCapturing: boolean): void => {
    if (notesClicks && CLICKING.test(type)) clickTargets.add(target);
    if (!SCROLLING.test(type) || scrollKeys.size >= MOST_KEYS) return;
    const source = typeof listener === 'function' ? sourceOf.call(listener).slice(0, 300) : '';
    // React listens for every kind of event at its root, whether or not the app does.
    if (!(isCapturing || type === 'wheel') || !source.includes('[native code]')) scrollKeys.add(source);
  };
  EventTarget.prototype.addEventListener = function (this: EventTarget | undefined, type, listener, options): void {
    note(this ?? window, type, listener, options === true || (options as EventListenerOptions)?.capture === true);
    addEventListener.call(this ?? window, type, listener, options);
  };
  for (const owner of [window, Document.prototype, HTMLElement.prototype])
    for (const type of notesClicks ? ['scroll', 'click'] : ['scroll']) {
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
    // Those are watched to prefetch pages, to load pictures and to mark the reader's place.
    if (!/^(a|img|picture|video|h[1-6])$/.test(target.localName) && scrollKeys.size < MOST_KEYS)
      scrollKeys.add(`${target.localName} ${target.getAttribute('class')}`);
  };

  window.addEventListener('freshet:ask-scrolling', () => {
    dispatchEvent.call(window, new Answer('freshet:answer', { detail: [...scrollKeys].join('\n') }));
  });
  window.addEventListener('freshet:ask-clicking', () => {
    for (const target of clickTargets) dispatchEvent.call(target, new Answer('freshet:listens', { composed: true }));
  });
}

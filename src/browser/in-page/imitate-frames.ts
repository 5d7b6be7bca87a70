import type { imitateAnimations } from './imitate-animations.js';

/**
 * A hidden tab gets no animation frames. Told that it is in one, this calls the page's frame and idle callbacks from
 * timers. In any tab it notes what cannot be imitated, for which the page needs a window.
 * Runs in the page's own world before all other scripts, and may use nothing from outside this function.
 */
export function imitateFrames(animate: typeof imitateAnimations): void {
  type Callable = (this: unknown, ...values: never[]) => unknown;
  const FRAME = 16;
  const scope = window as unknown as Record<string, Callable>;
  const [later, now, dispatch] = [
    setTimeout.bind(window),
    performance.now.bind(performance),
    dispatchEvent.bind(window),
  ];
  const [Answer, report] = [CustomEvent, reportError.bind(window)];
  let [isHidden, needsWindow, lastId] = [false, false, 0];

  const imitate = (start: string, cancel: string, argumentAt: (time: number) => unknown): void => {
    const [realStart, realCancel] = [scope[start], scope[cancel]] as [Callable, Callable];
    const waiting = new Map<number, (argument: unknown) => void>();
    let isSet = false;
    const run = (): void => {
      isSet = false;
      const argument = argumentAt(now());
      for (const id of [...waiting.keys()]) {
        const callback = waiting.get(id);
        waiting.delete(id);
        try {
          callback?.(argument);
        } catch (error) {
          report(error);
        }
      }
    };
    scope[start] = (callback: never, ...rest) => {
      if (!isHidden) return realStart.call(window, callback, ...rest);
      if (!isSet) later(run, FRAME);
      isSet = true;
      waiting.set(++lastId, callback);
      return lastId;
    };
    scope[cancel] = (id: never) => void (isHidden ? waiting.delete(id) : realCancel.call(window, id));
  };
  imitate('requestAnimationFrame', 'cancelAnimationFrame', (time) => time);
  imitate('requestIdleCallback', 'cancelIdleCallback', (time) => ({
    didTimeout: false,
    timeRemaining: (): number => Math.max(0, time + 50 - now()),
  }));

  for (const [owner, name] of [
    [IntersectionObserver, 'observe'],
    [ResizeObserver, 'observe'],
    [Document, 'startViewTransition'],
    // Its animations are out of sight.
    [Element, 'attachShadow'],
  ] as const) {
    const methods = owner.prototype as unknown as Record<string, Callable | undefined>;
    const real = methods[name];
    if (!real) continue;
    methods[name] = function (...values): unknown {
      needsWindow = true;
      return real.apply(this, values);
    };
  }

  const answer = (detail: boolean): void => void dispatch(new Answer('freshet:answer', { detail }));
  window.addEventListener('freshet:ask-needs-window', () => answer(needsWindow));
  window.addEventListener('freshet:ask-hidden', () => answer(isHidden));
  window.addEventListener('freshet:hidden', () => {
    isHidden = true;
    animate(later);
  });
}

/** Runs after the above in each document of a hidden tab. */
export function sayHidden(): void {
  window.dispatchEvent(new Event('freshet:hidden'));
}

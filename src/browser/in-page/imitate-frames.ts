import type { answerer } from './toolkit.js';

// A hidden tab gets no animation frames. These run in it before the trackers, and replace the frames with timers.

/** Calls the page's frame and idle callbacks. */
export function imitateFrames(createAnswer: typeof answerer): void {
  const FRAME = 16;
  const [later, now, report] = [setTimeout.bind(window), performance.now.bind(performance), reportError.bind(window)];
  let lastId = 0;

  const imitate = (start: string, cancel: string, argumentAt: (time: number) => unknown): void => {
    const waiting = new Map<number, (argument: unknown) => void>();
    let isScheduled = false;
    const run = (): void => {
      isScheduled = false;
      const argument = argumentAt(now());
      for (const [id, callback] of [...waiting]) {
        try {
          if (waiting.delete(id)) callback(argument);
        } catch (error) {
          report(error);
        }
      }
    };
    Reflect.set(window, cancel, (id: number) => void waiting.delete(id));
    Reflect.set(window, start, (callback: () => void) => {
      if (!isScheduled) later(run, FRAME);
      isScheduled = true;
      waiting.set(++lastId, callback);
      return lastId;
    });
  };
  imitate('requestAnimationFrame', 'cancelAnimationFrame', (time) => time);
  imitate('requestIdleCallback', 'cancelIdleCallback', (time) => ({
    didTimeout: false,
    timeRemaining: (): number => Math.max(0, time + 50 - now()),
  }));
  createAnswer()('hidden', () => true);
}

/** Advances CSS animations and transitions, and fires their start and end events. */
export function imitateAnimations(): void {
  const FRAME = 16;
  const later = setTimeout.bind(window);
  const seen = new WeakSet<Animation>();
  /** Each running animation's start time. */
  const running = new Map<Animation, number>();
  let isScheduled = false;

  const fire = (animation: Animation, phase: 'start' | 'end'): void => {
    const { target, pseudoElement } = animation.effect as KeyframeEffect;
    const init = { bubbles: true, pseudoElement: pseudoElement ?? '' };
    if (animation instanceof CSSTransition)
      target?.dispatchEvent(
        new TransitionEvent(`transition${phase}`, { ...init, propertyName: animation.transitionProperty }),
      );
    if (animation instanceof CSSAnimation)
      target?.dispatchEvent(
        new AnimationEvent(`animation${phase}`, { ...init, animationName: animation.animationName }),
      );
    if (phase === 'end') animation.dispatchEvent(new AnimationPlaybackEvent('finish'));
  };
  const frame = (): void => {
    isScheduled = false;
    // `getAnimations` recalculates styles, which is what starts a transition.
    for (const animation of document.getAnimations()) {
      if (seen.has(animation) || animation.playState !== 'running') continue;
      seen.add(animation);
      if (animation.effect?.getTiming().iterations !== Infinity) running.set(animation, performance.now() - FRAME);
      fire(animation, 'start');
    }
    for (const [animation, startedAt] of running) {
      const time = performance.now() - startedAt;
      if (animation.playState !== 'running') running.delete(animation);
      else if (time < Number(animation.effect?.getComputedTiming().endTime)) animation.currentTime = time;
      else {
        running.delete(animation);
        animation.finish();
        fire(animation, 'end');
      }
    }
    if (running.size > 0) wantFrame();
  };
  const wantFrame = (): void => {
    if (!isScheduled) later(frame, FRAME);
    isScheduled = true;
  };
  new MutationObserver(wantFrame).observe(document, { attributes: true, childList: true, subtree: true });
  const { animate } = Element.prototype;
  Element.prototype.animate = function (this: Element, ...values): Animation {
    wantFrame();
    return animate.apply(this, values);
  };
}

/**
 * Without frames, an animation never starts and tells of no end. This runs them by a timer instead.
 * Runs in the page's own world of a hidden tab, and may use nothing from outside this function.
 */
export function imitateAnimations(later: (callback: () => void, ms: number) => unknown): void {
  const FRAME = 16;
  const seen = new WeakSet<Animation>();
  /** With the time at which each began. */
  const running = new Map<Animation, number>();
  let isSet = false;

  const tell = (animation: Animation, phase: 'start' | 'end'): void => {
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
    isSet = false;
    // Asking brings the styles up to date, which is what sets a transition off.
    for (const animation of document.getAnimations()) {
      if (seen.has(animation) || animation.playState !== 'running') continue;
      seen.add(animation);
      if (animation.effect?.getTiming().iterations !== Infinity) running.set(animation, performance.now() - FRAME);
      tell(animation, 'start');
    }
    for (const [animation, startedAt] of running) {
      const time = performance.now() - startedAt;
      if (animation.playState !== 'running') running.delete(animation);
      else if (time < Number(animation.effect?.getComputedTiming().endTime)) animation.currentTime = time;
      else {
        running.delete(animation);
        animation.finish();
        tell(animation, 'end');
      }
    }
    if (running.size > 0) wantFrame();
  };
  const wantFrame = (): void => {
    if (!isSet) later(frame, FRAME);
    isSet = true;
  };
  new MutationObserver(wantFrame).observe(document, { attributes: true, childList: true, subtree: true });
  const { animate } = Element.prototype;
  Element.prototype.animate = function (this: Element, ...values): Animation {
    wantFrame();
    return animate.apply(this, values);
  };
}

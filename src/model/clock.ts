/** Node fires a longer timer at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** The engine reads the time and waits only through this, so that a test can give it a clock that need not sleep. */
export class Clock {
  /** Milliseconds since 1970. It jumps when the machine wakes from sleep, or its time is set. */
  now(): number {
    return Date.now();
  }

  /** Milliseconds from an arbitrary start. It never jumps, so it is the one to measure a duration with. */
  monotonic(): number {
    return performance.now();
  }

  /** Returns a function that cancels the timer. */
  after(ms: number, callback: () => void): () => void {
    const timer = setTimeout(callback, Math.min(ms, LONGEST_TIMER));
    return () => clearTimeout(timer);
  }

  /** Rejects when the signal fires. */
  sleep(ms: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const end = (): void => {
        cancel();
        signal.removeEventListener('abort', end);
        if (signal.aborted) reject(signal.reason);
        else resolve();
      };
      const cancel = this.after(ms, end);
      signal.addEventListener('abort', end);
    });
  }
}

export const SYSTEM_CLOCK: Clock = new Clock();

import type { answerer, PendingTimer, TimerReport } from './toolkit.js';

/** Tracks the page's pending timeouts, its frame and idle callbacks, and the answers that its workers and databases owe. */
export function trackTimers(createAnswer: typeof answerer): void {
  const MAX_DELAY = 10_000;
  const MAX_REPORTED = 100;
  const now = performance.now.bind(performance);
  const sourceOf = Function.prototype.toString;
  const pending = new Map<string, { key: string; setAt: number; delay: number; expires?: true }>();
  const fired = new Map<string, number>();
  const writers = new Set<string>();
  let tasks = 0;

  const keyOf = (callback: unknown, delay: number): string => {
    const source = sourceOf.call(callback).slice(0, 500);
    if (source.includes('[native code]') || source.length < 20) return `${delay}:`;
    let hash = 0;
    for (let index = 0; index < source.length; index++) hash = (hash * 31 + source.charCodeAt(index)) | 0;
    return `${delay}:${hash}`;
  };

  const observer = new MutationObserver(() => {});
  const addsText = ({ target, addedNodes }: MutationRecord): boolean =>
    !(target as Element).closest?.('head, nav, aside, footer, header') &&
    [...addedNodes].some((node) => !/^(SCRIPT|STYLE)$/.test(node.nodeName) && /\p{L}/u.test(node.textContent ?? ''));
  /** A timer may fire before the page is first probed, so only the page can tell that it brought text. */
  const noteWrites = (key: string, call: () => unknown): unknown => {
    observer.observe(document, { childList: true, subtree: true });
    try {
      return call();
    } finally {
      if (writers.size < MAX_REPORTED && observer.takeRecords().some(addsText)) writers.add(key);
      observer.disconnect();
    }
  };

  type Callable = (this: unknown, ...values: unknown[]) => unknown;
  const scope = window as unknown as Record<string, Callable>;
  const track = (start: string, cancels: readonly string[]): void => {
    const original = scope[start] as Callable;
    scope[start] = (callback, ...rest) => {
      const delay = start === 'setTimeout' ? Number(rest[0]) || 0 : 0;
      if (typeof callback !== 'function' || delay > MAX_DELAY) return original.call(window, callback, ...rest);
      const key = keyOf(callback, delay);
      const run = (...values: unknown[]): unknown => {
        pending.delete(start + id);
        fired.set(key, (fired.get(key) ?? 0) + 1);
        const call = (): unknown => callback.apply(window, values);
        return delay > 0 ? noteWrites(key, call) : call();
      };
      const id = original.call(window, run, ...rest);
      pending.set(start + id, { key, setAt: now(), delay });
      return id;
    };
    for (const cancel of cancels) {
      const originalCancel = scope[cancel] as Callable;
      scope[cancel] = (id) => {
        pending.delete(start + id);
        return originalCancel.call(window, id);
      };
    }
  };
  track('setTimeout', ['clearTimeout', 'clearInterval']);
  track('requestAnimationFrame', ['cancelAnimationFrame']);
  track('requestIdleCallback', ['cancelIdleCallback']);

  const post = MessagePort.prototype.postMessage as Callable;
  MessagePort.prototype.postMessage = function (this: MessagePort, ...values: unknown[]): void {
    tasks++;
    post.apply(this, values);
  };

  // An answer that a worker or a database owes counts as a timer, for a while.
  const PATIENCE = 1000;
  let debts = 0;
  const owe = (key: string, id = `owed${++debts}`): (() => void) => {
    pending.set(id, { key, setAt: now(), delay: PATIENCE, expires: true });
    return () => void pending.delete(id);
  };
  const awaitAnswer = (port: Worker | MessagePort): void => {
    const [id, key] = [`owed${++debts}`, `${PATIENCE}:worker`];
    const pay = owe(key, id);
    const send = port.postMessage as Callable;
    port.postMessage = (...values: unknown[]): void => {
      owe(key, id);
      send.apply(port, values);
    };
    for (const type of ['message', 'error']) port.addEventListener(type, pay);
  };
  const awaitCalls = (owner: object | undefined, names: readonly string[]): void => {
    const methods = owner as Record<string, Callable>;
    for (const name of owner ? names : []) {
      const original = methods[name] as Callable;
      methods[name] = function (this: unknown, ...values): unknown {
        const [result, pay] = [original.apply(this, values), owe(`${PATIENCE}:`)];
        if (result instanceof Promise) result.then(pay, pay);
        else
          for (const type of ['success', 'error', 'complete', 'abort'])
            (result as EventTarget).addEventListener(type, pay);
        return result;
      };
    }
  };
  awaitCalls(IDBFactory.prototype, ['open']);
  awaitCalls(IDBDatabase.prototype, ['transaction']);
  awaitCalls(window.CacheStorage?.prototype, ['open', 'match']);
  awaitCalls(window.Cache?.prototype, ['match', 'put']);
  for (const name of ['Worker', 'SharedWorker'].filter((one) => one in window)) {
    scope[name] = new Proxy(scope[name] as Callable, {
      construct(target, values, newTarget): object {
        const worker: Worker | SharedWorker = Reflect.construct(target, values, newTarget);
        awaitAnswer('port' in worker ? worker.port : worker);
        return worker;
      },
    });
  }

  createAnswer()('timers', (): TimerReport => {
    const timers: PendingTimer[] = [];
    for (const { key, setAt, delay, expires } of pending.values()) {
      const age = now() - setAt;
      if (timers.length < MAX_REPORTED && !(expires && age > delay))
        timers.push({
          key,
          isAnonymous: key.endsWith(':'),
          age,
          dueIn: expires ? 10 : delay - age,
          fired: fired.get(key) ?? 0,
        });
    }
    return { pending: timers, tasks, writers: [...writers] };
  });
}

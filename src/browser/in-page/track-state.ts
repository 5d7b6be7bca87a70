import type { answerer } from './toolkit.js';

/** What a page's scripts have read since the last report, besides replies to their requests. */
export interface StateReport {
  /** The top two stack frames of each read. */
  readonly clockReads: readonly string[];
  /** What was read from local or session storage, since the document began. */
  readonly storedValues: readonly string[];
  readonly opensDatabase: boolean;
  /** The page listens for `popstate` or `hashchange`. */
  readonly hasRouter: boolean;
}

export function trackState(createAnswer: typeof answerer): void {
  const MAX_CLOCK_READS = 200;
  const MAX_VALUES = 20;
  const MAX_VALUE_LENGTH = 50_000;
  const Trace = Error;
  const { addEventListener } = EventTarget.prototype;
  const clockReads = new Set<string>();
  const storedValues = new Map<string, string>();
  let [reads, opensDatabase, hasRouter] = [0, false, false];

  const noteRead = (): void => {
    if (++reads > MAX_CLOCK_READS) return;
    const calls = String(new Trace().stack).match(/https?:\/\/[^\s)]+/g) ?? [];
    // An inline script's URL and line differ from page to page, so only its column is kept.
    const places = calls.slice(0, 2).map((call) => (/\.m?js\b/.test(call) ? call : call.replace(/.*:/, 'inline:')));
    clockReads.add(places.join(' ').slice(0, 400));
  };
  const { now } = Date;
  Date.now = (): number => {
    noteRead();
    return now();
  };
  Date.prototype.constructor = window.Date = new Proxy(Date, {
    construct(target, values, newTarget): object {
      if (values.length === 0) noteRead();
      return Reflect.construct(target, values, newTarget);
    },
    apply(target): string {
      noteRead();
      return target();
    },
  });

  const { getItem } = Storage.prototype;
  Storage.prototype.getItem = function (this: Storage, key: string): string | null {
    const value = getItem.call(this, key);
    if (value && (storedValues.size < MAX_VALUES || storedValues.has(key)))
      storedValues.set(key, value.slice(0, MAX_VALUE_LENGTH));
    return value;
  };
  const { open } = IDBFactory.prototype;
  IDBFactory.prototype.open = function (this: IDBFactory, ...values): IDBOpenDBRequest {
    opensDatabase = true;
    return open.apply(this, values);
  };
  EventTarget.prototype.addEventListener = function (this: EventTarget | undefined, type, listener, options): void {
    hasRouter ||= type === 'popstate' || type === 'hashchange';
    addEventListener.call(this ?? window, type, listener, options);
  };

  createAnswer()('state', () => {
    const report: StateReport = {
      clockReads: [...clockReads],
      storedValues: [...storedValues.values()],
      opensDatabase,
      hasRouter: hasRouter || window.onpopstate !== null || window.onhashchange !== null,
    };
    reads = 0;
    clockReads.clear();
    return report;
  });
}

/** Sets the page's clock ahead. */
export function shiftClock(ms: number): void {
  const real = Date.now;
  const now = (): number => real() + ms;
  Date.now = now;
  Date.prototype.constructor = window.Date = new Proxy(Date, {
    construct: (target, values, newTarget) =>
      Reflect.construct(target, values.length > 0 ? values : [now()], newTarget),
    apply: (target) => new target(now()).toString(),
  });
}

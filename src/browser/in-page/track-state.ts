/** What a page's scripts have drawn on since the last report, besides their requests. */
export interface StateReport {
  /** The latest calls on the way to each. */
  readonly clockReads: readonly string[];
  /** What was read from local or session storage, since the document began. */
  readonly storedValues: readonly string[];
  readonly opensDatabase: boolean;
  /** Something listens for moves through the history. */
  readonly hasRouter: boolean;
}

/** Runs in the page's own world before its scripts, and may use nothing from outside this function. */
export function trackState(): void {
  const MOST_CLOCK_READS = 200;
  const MOST_VALUES = 20;
  const LONGEST_VALUE = 50_000;
  const { stringify } = JSON;
  const [Answer, Trace] = [CustomEvent, Error];
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const clockReads = new Set<string>();
  const storedValues = new Map<string, string>();
  let [reads, opensDatabase, hasRouter] = [0, false, false];

  const noteRead = (): void => {
    if (++reads > MOST_CLOCK_READS) return;
    const calls = String(new Trace().stack).match(/https?:\/\/[^\s)]+/g) ?? [];
    // An inline script's address and line are those of the page that holds it.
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
    if (value && (storedValues.size < MOST_VALUES || storedValues.has(key)))
      storedValues.set(key, value.slice(0, LONGEST_VALUE));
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

  addEventListener.call(window, 'freshet:ask-state', () => {
    const report: StateReport = {
      clockReads: [...clockReads],
      storedValues: [...storedValues.values()],
      opensDatabase,
      hasRouter: hasRouter || window.onpopstate !== null || window.onhashchange !== null,
    };
    reads = 0;
    clockReads.clear();
    dispatchEvent.call(window, new Answer('freshet:answer', { detail: stringify(report) }));
  });
}

/**
 * Sets a page's clock ahead, and keeps the page from saving anything that it makes of that.
 * Runs in the page's own world before its scripts, and may use nothing from outside this function.
 */
export function shiftClock(ms: number): void {
  const real = Date.now;
  const now = (): number => real() + ms;
  Date.now = now;
  Date.prototype.constructor = window.Date = new Proxy(Date, {
    construct: (target, values, newTarget) =>
      Reflect.construct(target, values.length > 0 ? values : [now()], newTarget),
    apply: (target) => new target(now()).toString(),
  });
  const nothing = (): void => {};
  Object.assign(Storage.prototype, { setItem: nothing, removeItem: nothing, clear: nothing });
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
  Object.defineProperty(document, 'cookie', { ...cookie, set: nothing });
}

import type { answerer } from './toolkit.js';

/** What a page's scripts have read and written, besides the bodies of their requests and replies. */
export interface StateReport {
  /** The top two stack frames of each read since the last report. */
  readonly clockReads: readonly string[];
  /** The names of the reply headers that were read. `*` stands for all. */
  readonly readHeaders: readonly string[];
  /** The headers whose values were read in another way, as `Set-Cookie` is through `document.cookie`. */
  readonly impliedHeaders: readonly string[];
  readonly cookieWrites: readonly string[];
  /** What local and session storage hold, if the page has opened them. */
  readonly storedValues: readonly string[];
  /** It has opened IndexedDB, the Cache API or the origin's file system. */
  readonly opensDatabase: boolean;
  /** It has started a worker whose requests cannot be seen. */
  readonly sharesWorker: boolean;
  /** The origins of the other frames that have sent it a message. */
  readonly messagesFrom: readonly string[];
  /** The page listens for `popstate` or `hashchange`. */
  readonly hasRouter: boolean;
}

export function trackState(createAnswer: typeof answerer): void {
  const MAX_CLOCK_READS = 200;
  const MAX_VALUES = 50;
  const MAX_VALUE_LENGTH = 50_000;
  const Trace = Error;
  const { addEventListener } = EventTarget.prototype;
  const [clockReads, readHeaders, messagesFrom] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const impliedHeaders = new Set<string>();
  const cookieWrites = new Map<string, string>();
  const storages = new Set<Storage>();
  const replyHeaders = new WeakSet<object>();
  let [reads, opensDatabase, sharesWorker, hasRouter] = [0, false, false, false];

  /** Calls `note` after each use of a built-in's method, getter or setter. */
  const watch = (
    owner: object | undefined,
    name: PropertyKey,
    part: 'value' | 'get' | 'set',
    note: (self: object, result: never, first: unknown) => unknown,
  ): void => {
    const property = owner && Object.getOwnPropertyDescriptor(owner, name);
    const original = property?.[part];
    if (!owner || !original) return;
    const apply = (target: () => unknown, self: object, values: unknown[]): unknown => {
      const result = Reflect.apply(target, self, values);
      note(self, result as never, values[0]);
      return result;
    };
    Object.defineProperty(owner, name, { ...property, [part]: new Proxy(original, { apply }) });
  };

  const noteClock = (): void => {
    if (++reads > MAX_CLOCK_READS) return;
    const calls = String(new Trace().stack).match(/https?:\/\/[^\s)]+/g) ?? [];
    // An inline script's URL and line differ from page to page, so only its column is kept.
    const places = calls.slice(0, 2).map((call) => (/\.m?js\b/.test(call) ? call : call.replace(/.*:/, 'inline:')));
    clockReads.add(places.join(' ').slice(0, 400));
  };
  watch(Date, 'now', 'value', noteClock);
  Date.prototype.constructor = window.Date = new Proxy(Date, {
    construct(target, values, newTarget): object {
      if (values.length === 0) noteClock();
      return Reflect.construct(target, values, newTarget);
    },
    apply(target): string {
      noteClock();
      return target();
    },
  });

  const noteHeader = (name: unknown): unknown =>
    readHeaders.add(readHeaders.size < MAX_VALUES ? String(name).toLowerCase() : '*');
  watch(Response.prototype, 'headers', 'get', (_, headers) => replyHeaders.add(headers));
  for (const name of ['get', 'has'])
    watch(Headers.prototype, name, 'value', (self, _, header) => replyHeaders.has(self) && noteHeader(header));
  for (const name of ['forEach', 'entries', 'keys', 'values', Symbol.iterator])
    watch(Headers.prototype, name, 'value', (self) => replyHeaders.has(self) && noteHeader('*'));
  watch(XMLHttpRequest.prototype, 'getResponseHeader', 'value', (_, __, header) => noteHeader(header));
  watch(XMLHttpRequest.prototype, 'getAllResponseHeaders', 'value', () => noteHeader('*'));

  watch(Document.prototype, 'cookie', 'get', () => impliedHeaders.add('set-cookie'));
  watch(window, 'cookieStore', 'get', () => impliedHeaders.add('set-cookie'));
  watch(Document.prototype, 'lastModified', 'get', () => impliedHeaders.add('last-modified'));
  watch(PerformanceResourceTiming.prototype, 'serverTiming', 'get', () => impliedHeaders.add('server-timing'));
  watch(Document.prototype, 'cookie', 'set', (_, __, line) =>
    cookieWrites.set(String(line).split('=', 1)[0] ?? '', String(line)),
  );

  const noteDatabase = (): void => {
    opensDatabase = true;
  };
  for (const name of ['localStorage', 'sessionStorage'])
    watch(window, name, 'get', (_, storage) => storages.add(storage));
  watch(IDBFactory.prototype, 'open', 'value', noteDatabase);
  watch(window.StorageManager?.prototype, 'getDirectory', 'value', noteDatabase);
  for (const name of ['open', 'match']) watch(window.CacheStorage?.prototype, name, 'value', noteDatabase);
  watch(window.SharedWorker?.prototype, 'port', 'get', () => {
    sharesWorker = true;
  });

  addEventListener.call(window, 'message', (event) => {
    const { source, origin } = event as MessageEvent;
    if (source && source !== window && messagesFrom.size < MAX_VALUES) messagesFrom.add(origin);
  });
  EventTarget.prototype.addEventListener = function (this: EventTarget | undefined, type, listener, options): void {
    hasRouter ||= type === 'popstate' || type === 'hashchange';
    addEventListener.call(this ?? window, type, listener, options);
  };

  createAnswer()('state', () => {
    const stored = [...storages].flatMap((storage) => Object.values<string>(storage));
    const report: StateReport = {
      clockReads: [...clockReads],
      readHeaders: [...readHeaders],
      impliedHeaders: [...impliedHeaders],
      cookieWrites: [...cookieWrites.values()].slice(0, MAX_VALUES),
      storedValues: stored.slice(0, MAX_VALUES).map((value) => value.slice(0, MAX_VALUE_LENGTH)),
      opensDatabase,
      sharesWorker,
      messagesFrom: [...messagesFrom],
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

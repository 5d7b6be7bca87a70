import { expandRange } from '../../model/range.js';
import type { Settings } from '../../model/settings.js';
import { type Address, addressOf } from '../../model/url.js';
import type { Guard } from '../../network/guard.js';
import type { Fetch } from '../../site/fetch.js';
import { Scope } from '../../site/scope.js';
import type { Store } from '../../store/store.js';

const HTTPS_TIMEOUT = 5000;
const HOSTS_AT_ONCE = 16;

/** The scope of a storage's crawl. Each URL of a range counts as a seed here. */
export function scopeOf(store: Store, settings: Settings): Scope {
  const scope = new Scope(settings);
  for (const { url } of store.pages.seeds()) scope.addSeed(url);
  for (const { url } of store.sources.ranges()) widenByRange(scope, url);
  return scope;
}

/** Leaves a range for the linear sweep, with the scheme that was chosen for its first URL. */
export function noteRange(store: Store, scope: Scope, typed: string, first: Address): void {
  const url = /^https?:/i.test(typed) ? typed : `${new URL(first.url).protocol}//${typed}`;
  if (store.sources.find(url)) return;
  store.sources.add({
    url,
    kind: 'range',
    hostId: store.hosts.idFor(first.url),
    isGuess: 0,
    isSeed: 1,
    isVouched: 0,
    nesting: 0,
  });
  widenByRange(scope, url);
}

function widenByRange(scope: Scope, range: string): void {
  for (const url of expandRange(range)) {
    const address = addressOf(url);
    if (address) scope.addSeed(address.url);
  }
}

/**
 * Lets in the private hosts among some that the user typed. Returns the names that are not known to be public.
 * Only this moment counts, or a public site could later point its name at a private address.
 */
export async function vouchForTyped(typed: readonly (readonly Address[])[], guard: Guard): Promise<Set<string>> {
  const names = new Set<string>();
  const origins = new Set(typed.flat().map(({ url }) => new URL(url).origin));
  await inTurns(origins, async (origin) => {
    await guard.admit(origin, true);
    if ((await guard.isPrivate(origin)) !== false) names.add(new URL(origin).hostname);
  });
  return names;
}

async function inTurns(origins: ReadonlySet<string>, work: (origin: string) => Promise<void>): Promise<void> {
  const remaining = origins.values();
  const workThrough = async (): Promise<void> => {
    for (const origin of remaining) await work(origin);
  };
  await Promise.all(Array.from({ length: HOSTS_AT_ONCE }, workThrough));
}

/** Picks each seed's scheme where none was typed: the one that has answered before, else https if the host answers to it, else http. */
export async function chooseSchemes(
  typed: readonly (readonly [Address, ...Address[]])[],
  hasAnswered: (url: string) => boolean,
  fetch: Fetch,
): Promise<Address[]> {
  const stored = typed.map((choices) =>
    choices.length === 1 ? choices[0] : choices.find(({ url }) => hasAnswered(url)),
  );
  const origins = new Set(typed.filter((_, index) => !stored[index]).map(([secure]) => new URL(secure.url).origin));
  const secureOrigins = new Set<string>();
  await inTurns(origins, async (origin) => {
    const reply = await fetch(`${origin}/robots.txt`, { maxBytes: 1, timeout: HTTPS_TIMEOUT });
    // A bad certificate is to be reported, not stepped around.
    if (reply.kind === 'reply' || reply.fault === 'bad-certificate') secureOrigins.add(origin);
  });
  return typed.map(
    ([secure, plain = secure], index) =>
      stored[index] ?? (secureOrigins.has(new URL(secure.url).origin) ? secure : plain),
  );
}

export function hasAnsweredIn(store: Store): (url: string) => boolean {
  return (url) => {
    const page = store.pages.find(url);
    return page !== undefined && store.pages.get(page.id).checkedAt !== null;
  };
}

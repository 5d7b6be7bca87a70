import pLimit from 'p-limit';
import { expandRange } from '../../model/range.js';
import type { Settings } from '../../model/settings.js';
import { type Address, addressOf } from '../../model/url.js';
import type { Guard } from '../../network/guard.js';
import type { Fetch } from '../../site/fetch.js';
import { Scope } from '../../site/scope.js';
import type { Tables } from '../../store/store.js';

type Spellings = readonly [Address, ...Address[]];

const HTTPS_TIMEOUT = 5000;
const HOSTS_AT_ONCE = 16;

/** The scope of a storage's crawl. Each URL of a range counts as a seed here. */
export function scopeOf(store: Tables<'pages' | 'sources'>, settings: Settings): Scope {
  const scope = new Scope(settings);
  for (const { url } of store.pages.seeds()) scope.addSeed(url);
  for (const { url } of store.sources.ranges()) widenByRange(scope, url);
  return scope;
}

/** Stores a range of URLs for the sweep, with the scheme that was chosen for its first URL. */
export function noteRange(store: Tables<'hosts' | 'sources'>, scope: Scope, typed: string, first: Address): void {
  const url = /^https?:/i.test(typed) ? typed : `${new URL(first.url).protocol}//${typed}`;
  if (store.sources.find(url)) return;
  const hostId = store.hosts.idFor(first.url);
  store.sources.add({ url, kind: 'range', hostId, isGuess: 0, isSeed: 1, isVouched: 0, nesting: 0 });
  widenByRange(scope, url);
}

function widenByRange(scope: Scope, range: string): void {
  for (const url of expandRange(range)) {
    const address = addressOf(url);
    if (address) scope.addSeed(address.url);
  }
}

export interface ResolvedSeed extends Address {
  /** This is decided once, when the URL is typed. Otherwise a public site could later point its name at a private address. */
  readonly mayBePrivate: boolean;
}

/** Takes the spellings of each URL that the user typed. Lets the guard admit their hosts, and picks a scheme where none was typed. */
export async function resolveSeeds(
  typed: readonly Spellings[],
  guard: Guard,
  fetch: Fetch,
  store?: Tables<'pages'>,
): Promise<ResolvedSeed[]> {
  const privateNames = new Set<string>();
  await pLimit(HOSTS_AT_ONCE).map(new Set(typed.flat().map(({ url }) => new URL(url).origin)), async (origin) => {
    await guard.admit(origin, true);
    if ((await guard.isPrivate(origin)) !== false) privateNames.add(new URL(origin).hostname);
  });
  const addresses = await chooseSchemes(typed, fetch, store);
  return addresses.map((address) => ({ ...address, mayBePrivate: privateNames.has(new URL(address.url).hostname) }));
}

/** The scheme that has answered before, else https if the host answers to it, else http. */
export async function chooseSchemes(
  typed: readonly Spellings[],
  fetch: Fetch,
  store?: Tables<'pages'>,
): Promise<Address[]> {
  const hasAnswered = ({ url }: Address): boolean => {
    const page = store?.pages.find(url);
    return page !== undefined && store?.pages.get(page.id).checkedAt !== null;
  };
  const known = typed.map((choices) => (choices.length === 1 ? choices[0] : choices.find(hasAnswered)));
  const origins = new Set(typed.filter((_, index) => !known[index]).map(([secure]) => new URL(secure.url).origin));
  const secureOrigins = new Set<string>();
  await pLimit(HOSTS_AT_ONCE).map(origins, async (origin) => {
    const reply = await fetch(`${origin}/robots.txt`, { maxBytes: 1, timeout: HTTPS_TIMEOUT });
    // A bad certificate must be reported, not avoided by falling back to http.
    if (reply.kind === 'reply' || reply.fault === 'bad-certificate') secureOrigins.add(origin);
  });
  return typed.map(
    ([secure, plain = secure], index) =>
      known[index] ?? (secureOrigins.has(new URL(secure.url).origin) ? secure : plain),
  );
}

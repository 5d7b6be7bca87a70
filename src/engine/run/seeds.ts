import pLimit from 'p-limit';
import type { Address } from '../../model/url.js';
import type { Guarding } from '../../network/guard.js';
import type { Fetch } from '../../site/fetch.js';
import type { Tables } from '../../store/store.js';

type Spellings = readonly [Address, ...Address[]];

const HTTPS_TIMEOUT = 5000;
const HOSTS_AT_ONCE = 16;

export interface ResolvedSeed extends Address {
  /** This is decided once, when the URL is typed. Otherwise a public site could later point its name at a private address. */
  readonly mayBePrivate: boolean;
}

/** Takes the spellings of each URL that the user typed. Lets the guard admit their hosts, and picks a scheme where none was typed. */
export async function resolveSeeds(
  typed: readonly Spellings[],
  guard: Guarding,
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

import { type LookupAddress, lookup } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { isPrivateHost } from './addresses.js';
import { LookupQueue } from './lookup-queue.js';

const NAME_SERVER_TIMEOUT = 2000;

const QUEUE = new LookupQueue((name) =>
  new Resolver({ timeout: NAME_SERVER_TIMEOUT, tries: 1 }).resolve4(name).then(
    () => true,
    ({ code }: NodeJS.ErrnoException) => code !== 'ETIMEOUT' && code !== 'ESERVFAIL',
  ),
);

/** `detail` is the code or message of the error behind it. As a `cause`, that would be reported in its place. */
export function codedError(code: string, detail?: string): NodeJS.ErrnoException & { detail: string | undefined } {
  return Object.assign(new Error(code), { code, detail });
}

/** Chromium resolves every name under .localhost to this machine, so plain requests do too. */
export const lookupAny: LookupFunction = (name, options, done) => {
  if (isPrivateHost(name)) return lookup('localhost', options, done);
  QUEUE.add(name, (ended) =>
    lookup(name, options, (...answer) => {
      ended();
      done(...answer);
    }),
  );
};

/** Drops private addresses. The connection uses the addresses checked here, so DNS rebinding cannot bypass the guard. */
export const lookupPublic: LookupFunction = (name, options, done) =>
  lookupAny(name, { ...options, all: true }, (error, found) => {
    const addresses = error ? [] : (found as LookupAddress[]).filter(({ address }) => !isPrivateHost(address));
    const [first] = addresses;
    if (!first) done(error ?? codedError('PRIVATE_ADDRESS'), []);
    else if (options.all) done(null, addresses);
    else done(null, first.address, first.family);
  });

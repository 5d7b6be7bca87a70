import { expect, test } from 'vitest';
import { headersFor } from '../../src/model/access.js';

test("a request for another site's page carries only the cookies that a browser would send along", () => {
  const cookieOf = (sameSite) => ({
    name: sameSite,
    value: '1',
    domain: 'bank.test',
    path: '/',
    expires: -1,
    sameSite,
  });
  const access = { sites: {}, session: { cookies: ['Strict', 'Lax', 'None'].map(cookieOf), origins: [] } };
  const sent = (isCrossSite) => headersFor(access, 'https://bank.test/pay', 0, isCrossSite).cookie;
  expect([sent(false), sent(true)]).toEqual(['Strict=1; Lax=1; None=1', 'None=1']);
});
